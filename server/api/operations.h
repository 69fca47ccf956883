// The operation table. An operation is a message pair and an RPC in the .proto files, a handler, and a row in rows/.
#pragma once

#include <optional>

#include "server/aids/log/item_errors.h"
#include "server/aids/policies/policy_guard.h"
#include "server/api/api.h"
#include "server/calls/subject.h"
#include "server/catalog/catalog.h"
#include "server/catalog/governor.h"
#include "server/catalog/reply.h"

namespace gluepot::api {

struct Backend;

// What one of our own operations needs on each table that it opens: as much as the Glue calls that it stands for.
struct ToolNeeds {
  aids::Actions actions;
  absl::string_view permission = catalog::kDescribe;  // Of Lake Formation's.
};

struct Operation {
  bool IsOf(absl::string_view service) const { return traits && traits->service == service; }

  const google::protobuf::MethodDescriptor* method;
  const google::protobuf::Message* request_prototype;
  // Only AWS's operations have them, and they name its service. Ours meet no fault, and are not in the request log.
  std::optional<calls::Traits> traits;
  calls::SubjectFields subject_fields;
  aids::ItemErrors item_errors;
  // Takes a request made from the prototype.
  absl::StatusOr<catalog::Reply> (*run)(Backend& backend, const catalog::Call& call,
                                        google::protobuf::Message& request);
  // Only ours have it.
  ToolNeeds (*needs)(const google::protobuf::Message& request) = nullptr;
  calls::Deletes deletes = calls::Deletes::kNothing;
  RestRoute route;
};

absl::Span<const Operation> Operations();

}  // namespace gluepot::api
