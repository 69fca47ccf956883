// The one path that every call takes, whichever transport brought it.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "server/catalog/caller.h"

namespace google::protobuf {
class MethodDescriptor;
}

namespace gluepot::catalog {
class Catalog;
}

namespace gluepot::lake {
class Lake;
}

namespace gluepot::api {

// What calls work on.
struct Backend {
  catalog::Catalog& catalog;
  lake::Lake& lake;
};

// The RPCs of the services gluepot.v1.Glue and gluepot.v1.Admin.
absl::Span<const google::protobuf::MethodDescriptor* const> Methods();

// `service` is "Glue" or "Admin". Fails with NotImplemented, naming the operation.
absl::StatusOr<const google::protobuf::MethodDescriptor*> FindMethod(absl::string_view service,
                                                                     absl::string_view operation);

// Checks what a transport read from a request. An empty part gets its default, and an access key of 12 digits
// stands in for an empty account.
absl::StatusOr<catalog::Caller> IdentifyCaller(absl::string_view account, absl::string_view region,
                                               absl::string_view access_key, absl::string_view observer);

// Validates, runs and logs one call. `request` and the result are `method`'s messages, encoded. Thread-safe, and
// blocks while the call runs. A long scan asks `caller_gone` now and then, and stops once it says yes.
absl::StatusOr<std::string> Handle(Backend backend, const google::protobuf::MethodDescriptor& method,
                                   const catalog::Caller& caller, absl::string_view request,
                                   absl::FunctionRef<bool()> caller_gone);

// Logs a call that a transport refused before it could reach Handle.
void LogRefusal(absl::string_view operation, const absl::Status& error);

// Puts such a Glue call into its catalog's request log.
void RecordRefusal(Backend backend, const catalog::Caller& caller, absl::string_view operation,
                   const absl::Status& error);

}  // namespace gluepot::api
