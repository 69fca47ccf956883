// Finds what a request to the Schema Registry names. Glue's refusals echo the ids as the request gave them.
#pragma once

#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "server/glue/registry/records.h"

namespace gluepot::glue {

// An id with neither member names the default registry.
absl::StatusOr<std::string> RegistryNameIn(const catalog::Call& call, const v1::RegistryId& id);

absl::StatusOr<Registry> RequireRegistry(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                         const v1::RegistryId& id);
absl::StatusOr<StoredSchema> RequireSchema(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                           const v1::SchemaId& id);

// A version is named by `version_id`, or else by the other two.
absl::StatusOr<StoredVersion> RequireVersion(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                             const v1::SchemaId& id, const v1::SchemaVersionNumber& number,
                                             const std::string& version_id = "");

template <class Request>
absl::StatusOr<StoredVersion> RequireVersion(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                             const Request& request) {
  return RequireVersion(call, transaction, request.schema_id(), request.schema_version_number(),
                        request.schema_version_id());
}

// As Java prints a member that may be absent.
inline std::string OrNull(const std::string& member) { return member.empty() ? "null" : member; }

// What a policy must allow: the registry and the schema that the request is about, or "*" if there are none.
absl::StatusOr<std::vector<std::string>> RegistryResources(const catalog::Call& call,
                                                           const google::protobuf::Message& request);

template <class Request>
absl::StatusOr<int> RegistryPageSize(const Request& request) {
  const int size = catalog::PageSize(request, 25);
  if (size >= 1 && size <= 100) return size;
  return GlueError(
      kInvalidInput,
      absl::StrCat("MaxResults cannot be greater than 100 (or) less than or equal to 0. MaxResults: ", size));
}

}  // namespace gluepot::glue
