#include "server/api/api.h"

#include <google/protobuf/arena.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "proto/glue_error.h"
#include "server/api/call_log.h"
#include "server/api/operations.h"
#include "server/api/request_fields.h"
#include "server/api/validation.h"
#include "server/catalog/sharing.h"

namespace gluepot::api {
namespace {

namespace pb = google::protobuf;

constexpr size_t kAccountDigits = 12;
constexpr size_t kMaxRegionLength = 63;

const Operation* FindOperation(absl::string_view name) {
  static const auto by_name = [] {
    absl::flat_hash_map<absl::string_view, const Operation*> table;
    for (const Operation& operation : Operations()) table[operation.method->name()] = &operation;
    return table;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

absl::StatusOr<std::string> Run(const Operation& operation, const catalog::Call& call, absl::string_view bytes,
                                pb::Message& request) {
  if (!request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    request.Clear();
    return GlueError(kSerialization, absl::StrCat("The request is not a valid ", request.GetTypeName()),
                     "It is cut off, is another message, or has a string that is not UTF-8.");
  }
  RETURN_IF_ERROR(Validate(request, bytes));
  RETURN_IF_ERROR(catalog::CheckCatalogId(call, TextField(request, "catalog_id"), operation.method->name()));
  return operation.run(call, request);
}

}  // namespace

absl::Span<const pb::MethodDescriptor* const> Methods() {
  static const auto methods = [] {
    std::vector<const pb::MethodDescriptor*> list;
    for (const Operation& operation : Operations()) list.push_back(operation.method);
    return list;
  }();
  return methods;
}

absl::StatusOr<const pb::MethodDescriptor*> FindMethod(absl::string_view service, absl::string_view operation) {
  const Operation* found = FindOperation(operation);
  if (found != nullptr && found->method->service()->name() == service) return found->method;
  return GlueError(kNotImplemented, absl::StrCat("gluepot does not implement the operation ", operation),
                   "gluepot serves Glue's Data Catalog; docs/compatibility.md lists the operations.");
}

absl::StatusOr<catalog::Caller> IdentifyCaller(absl::string_view account, absl::string_view region) {
  if (!account.empty() && (account.size() != kAccountDigits || !absl::c_all_of(account, absl::ascii_isdigit))) {
    return GlueError(kInvalidInput, "The account is not 12 digits", "Give an AWS account id, such as 123456789012.");
  }
  const auto fits_region = [](char c) { return absl::ascii_isalnum(c) || c == '-'; };
  if (region.size() > kMaxRegionLength || !absl::c_all_of(region, fits_region)) {
    return GlueError(kInvalidInput, "The region is not a region's name",
                     "Use letters, digits and hyphens, as in us-east-1.");
  }
  catalog::Caller caller;
  if (!account.empty()) caller.account = std::string(account);
  if (!region.empty()) caller.region = absl::AsciiStrToLower(region);
  return caller;
}

absl::StatusOr<std::string> Handle(catalog::Catalog& catalog, const pb::MethodDescriptor& method,
                                   const catalog::Caller& caller, absl::string_view request,
                                   absl::FunctionRef<bool()> caller_gone) {
  const absl::Time start = absl::Now();
  const Operation& operation = *FindOperation(method.name());
  pb::Arena arena;
  pb::Message& message = *operation.request_prototype->New(&arena);
  std::optional<catalog::ScanReport> scan;
  const catalog::Call call{catalog, caller, caller_gone, scan};
  absl::StatusOr<std::string> response = Run(operation, call, request, message);
  LogCall(method.name(), call, message, response.status(), absl::Now() - start);
  return response;
}

}  // namespace gluepot::api
