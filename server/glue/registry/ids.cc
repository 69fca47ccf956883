#include "server/glue/registry/ids.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "server/catalog/arn.h"

namespace gluepot::glue {
namespace {

absl::StatusOr<std::string> PathInArn(const catalog::Call& call, const std::string& arn,
                                      const catalog::ObjectKind& kind) {
  const bool is_schema = &kind == &kSchemaKind;
  ASSIGN_OR_RETURN(catalog::Resource resource, catalog::ParseArn(call, arn));
  if (resource.type == kind.arn_type && std::ranges::count(resource.path, '/') == (is_schema ? 1 : 0)) {
    return std::move(resource.path);
  }
  return GlueError(kInvalidInput, absl::StrCat(arn, " is not the ARN of a ", kind.noun),
                   "Such ARNs end in registry/REGISTRY and in schema/REGISTRY/SCHEMA.");
}

absl::StatusOr<std::string> SchemaPathIn(const catalog::Call& call, const v1::SchemaId& id) {
  if (id.has_schema_arn() && !id.has_schema_name() && !id.has_registry_name()) {
    return PathInArn(call, id.schema_arn(), kSchemaKind);
  }
  if (id.has_schema_name() && !id.has_schema_arn()) return SchemaPath(id);
  return GlueError(kInvalidInput,
                   "One of (registryName and schemaName) or schemaArn has to be provided, both cannot be provided.");
}

std::string RegistryInPath(const std::string& path) { return path.substr(0, path.find('/')); }

std::string EchoOf(const v1::SchemaId& id) {
  return absl::StrCat("RegistryName: ", OrNull(id.registry_name()), ", SchemaName: ", OrNull(id.schema_name()),
                      ", SchemaArn: ", OrNull(id.schema_arn()));
}

// The request's member of that type, or null.
template <class Id>
const Id* IdIn(const google::protobuf::Message& request, const char* member) {
  const auto* field = request.GetDescriptor()->FindFieldByName(member);
  if (field == nullptr || !request.GetReflection()->HasField(request, field)) return nullptr;
  return static_cast<const Id*>(&request.GetReflection()->GetMessage(request, field));
}

std::string NameIn(const google::protobuf::Message& request, const char* member) {
  const auto* field = request.GetDescriptor()->FindFieldByName(member);
  return field == nullptr ? "" : request.GetReflection()->GetString(request, field);
}

// A registry's name, a schema's path, or nothing.
absl::StatusOr<std::string> PathNamedBy(const catalog::Call& call, const google::protobuf::Message& request) {
  if (const std::string id = NameIn(request, "schema_version_id"); !id.empty()) {
    ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
    ASSIGN_OR_RETURN(const auto stored, StoredVersion::ById(transaction, id));
    return stored ? SchemaPath(stored->version) : "";
  }
  if (const auto* id = IdIn<v1::SchemaId>(request, "schema_id")) return SchemaPathIn(call, *id);
  std::string registry = NameIn(request, "registry_name");
  if (const auto* id = IdIn<v1::RegistryId>(request, "registry_id")) {
    ASSIGN_OR_RETURN(registry, RegistryNameIn(call, *id));
  }
  const std::string schema = NameIn(request, "schema_name");
  return schema.empty() ? registry : absl::StrCat(registry.empty() ? kDefaultRegistry : registry, "/", schema);
}

}  // namespace

absl::StatusOr<std::string> RegistryNameIn(const catalog::Call& call, const v1::RegistryId& id) {
  if (!id.has_registry_arn()) return id.has_registry_name() ? id.registry_name() : kDefaultRegistry;
  if (!id.has_registry_name()) return PathInArn(call, id.registry_arn(), kRegistryKind);
  return GlueError(kInvalidInput, "One of registryName or registryArn has to be provided, both cannot be provided.");
}

absl::StatusOr<Registry> RequireRegistry(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                         const v1::RegistryId& id) {
  ASSIGN_OR_RETURN(const std::string name, RegistryNameIn(call, id));
  ASSIGN_OR_RETURN(std::optional<Registry> registry, Registry::Find(transaction, name));
  if (registry) return *std::move(registry);
  return GlueError(kEntityNotFound, absl::StrCat("Registry is not found. RegistryName: ", OrNull(id.registry_name()),
                                                 ", RegistryArn: ", OrNull(id.registry_arn())));
}

absl::StatusOr<StoredSchema> RequireSchema(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                           const v1::SchemaId& id) {
  ASSIGN_OR_RETURN(const std::string path, SchemaPathIn(call, id));
  ASSIGN_OR_RETURN(std::optional<StoredSchema> schema, StoredSchema::Find(transaction, path));
  if (schema) return *std::move(schema);
  absl::Status registry = kRegistryKind.Require(transaction, RegistryInPath(path)).status();
  if (!registry.ok() && (id.has_schema_arn() || !absl::IsNotFound(registry))) return registry;
  // Serializers create a schema on these words.
  return GlueError(kEntityNotFound, "Schema is not found. " + EchoOf(id),
                   registry.ok() ? "" : "There is no registry " + RegistryInPath(path) + ".");
}

absl::StatusOr<StoredVersion> RequireVersion(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                             const v1::SchemaId& id, const v1::SchemaVersionNumber& number,
                                             const std::string& version_id) {
  if (!version_id.empty()) {
    if (id.ByteSizeLong() > 0 || number.has_version_number() || number.latest_version()) {
      return GlueError(kInvalidInput, "Give either SchemaVersionId, or SchemaId and SchemaVersionNumber, not both.");
    }
    ASSIGN_OR_RETURN(std::optional<StoredVersion> stored, StoredVersion::ById(transaction, version_id));
    if (stored) return *std::move(stored);
    return GlueError(kEntityNotFound, "Schema is not found", "No schema version has the id " + version_id + ".");
  }
  if (number.has_version_number() == number.latest_version()) {
    return GlueError(kInvalidInput, "SchemaVersionNumber needs either a VersionNumber or LatestVersion, not both.");
  }
  ASSIGN_OR_RETURN(const StoredSchema schema, RequireSchema(call, transaction, id));
  const std::string path = SchemaPath(schema.definition);
  ASSIGN_OR_RETURN(std::optional<StoredVersion> stored,
                   number.latest_version() ? StoredVersion::Latest(transaction, path)
                                           : StoredVersion::ByNumber(transaction, path, number.version_number()));
  if (stored) return *std::move(stored);
  return GlueError(kEntityNotFound,
                   absl::StrCat("Schema version is not found. ", EchoOf(id), ", VersionNumber: ",
                                number.latest_version() ? "null" : absl::StrCat(number.version_number()),
                                ", isLatestVersion: ", number.latest_version() ? "true" : "false"));
}

absl::StatusOr<std::vector<std::string>> RegistryResources(const catalog::Call& call,
                                                           const google::protobuf::Message& request) {
  const absl::StatusOr<std::string> named = PathNamedBy(call, request);
  if (!absl::IsInvalidArgument(named.status())) RETURN_IF_ERROR(named.status());
  const std::string path = named.value_or("");  // A malformed id names nothing, and the call refuses it.
  if (path.empty()) return std::vector<std::string>{"*"};
  std::vector<std::string> resources = {kRegistryKind.ResourceOf(RegistryInPath(path))};
  if (path != RegistryInPath(path)) resources.push_back(kSchemaKind.ResourceOf(path));
  return resources;
}

}  // namespace gluepot::glue
