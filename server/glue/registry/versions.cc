#include "server/glue/registry/versions.h"

#include <re2/re2.h>

#include "absl/strings/numbers.h"
#include "server/catalog/errors.h"
#include "server/catalog/sharing.h"
#include "server/glue/registry/ids.h"
#include "server/schemas/diff.h"

namespace gluepot::glue {
namespace {

template <class Response>
Response DescribeSchemaVersion(const catalog::Caller& caller, const v1::SchemaVersion& version) {
  Response response;
  response.set_schema_version_id(version.schema_version_id());
  response.set_schema_arn(kSchemaKind.ArnOf(caller, SchemaPath(version)));
  response.set_status(version.status());
  response.set_created_time(version.created_time());
  if constexpr (requires { response.version_number(); }) response.set_version_number(version.version_number());
  return response;
}

absl::StatusOr<std::pair<int64_t, int64_t>> VersionRangeIn(const std::string& text) {
  static const RE2& range = *new RE2("([1-9][0-9]*)(?:-([1-9][0-9]*))?");
  int64_t first = 0;
  std::string end;
  if (int64_t last = 0;
      RE2::FullMatch(text, range, &first, &end) && absl::SimpleAtoi(end.empty() ? text : end, &last)) {
    if (first <= last && last <= kMaxSchemaVersion) return std::pair(first, last);
  }
  return GlueError(kInvalidInput, absl::StrCat("Versions must be a number such as 5, or a range such as 5-8, up to ",
                                               kMaxSchemaVersion, "."));
}

}  // namespace

absl::StatusOr<v1::GetSchemaVersionResponse> GetSchemaVersion(const catalog::Call& call,
                                                              v1::GetSchemaVersionRequest& request) {
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(const StoredVersion stored, RequireVersion(call, transaction, request));
  ASSIGN_OR_RETURN(const StoredSchema schema, StoredSchema::Require(transaction, SchemaPath(stored.version)));
  auto response = DescribeSchemaVersion<v1::GetSchemaVersionResponse>(call.caller, stored.version);
  response.set_data_format(schema.definition.data_format());
  ASSIGN_OR_RETURN(*response.mutable_schema_definition(), stored.Definition(transaction));
  return response;
}

absl::StatusOr<v1::ExplainSchemaVersionResponse> ExplainSchemaVersion(const catalog::Call& call,
                                                                      v1::ExplainSchemaVersionRequest& request) {
  // Of an Admin operation's names, only those of tables meet the policy by themselves.
  ASSIGN_OR_RETURN(const std::vector<std::string> resources, RegistryResources(call, request));
  if (call.guard != nullptr) RETURN_IF_ERROR(call.guard->CheckResources(call.caller, resources));
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(const StoredVersion stored, RequireVersion(call, transaction, request));
  v1::ExplainSchemaVersionResponse response;
  if (stored.version.has_incompatibility()) response.set_incompatibility(stored.version.incompatibility());
  return response;
}

absl::StatusOr<v1::GetSchemaByDefinitionResponse> GetSchemaByDefinition(const catalog::Call& call,
                                                                        v1::GetSchemaByDefinitionRequest& request) {
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(const StoredSchema schema, RequireSchema(call, transaction, request.schema_id()));
  const std::string path = SchemaPath(schema.definition);
  ASSIGN_OR_RETURN(const auto parsed, ReadSchemaText(schema.definition.data_format(), request.schema_definition()));
  ASSIGN_OR_RETURN(const auto stored, StoredVersion::ByDefinition(transaction, schema.definition, *parsed));
  if (!stored) {
    RETURN_IF_ERROR(CheckSchemaIsValid(schema.definition.data_format(), *parsed));
    // Serializers register a version on these words.
    return GlueError(kEntityNotFound, "Schema version is not found.",
                     "No version of " + path + " has this definition.");
  }
  auto response = DescribeSchemaVersion<v1::GetSchemaByDefinitionResponse>(call.caller, stored->version);
  response.set_data_format(schema.definition.data_format());
  return response;
}

absl::StatusOr<catalog::Encoded<v1::ListSchemaVersionsResponse>> ListSchemaVersions(
    const catalog::Call& call, v1::ListSchemaVersionsRequest& request) {
  ASSIGN_OR_RETURN(const int size, RegistryPageSize(request));
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(const StoredSchema schema, RequireSchema(call, transaction, request.schema_id()));
  const catalog::Listing listing{.prefix = StoredVersion::Prefix(transaction, SchemaPath(schema.definition)),
                                 .selection = schema.definition.created_time(),
                                 .token = request.next_token()};
  const auto select = [&](absl::string_view, absl::string_view bytes) -> catalog::Item {
    ASSIGN_OR_RETURN(const StoredVersion stored, StoredVersion::Of(bytes));
    return catalog::Serialize(DescribeSchemaVersion<v1::SchemaVersionListItem>(call.caller, stored.version));
  };
  catalog::PageBuilder page(v1::ListSchemaVersionsResponse::kSchemasFieldNumber, size);
  ASSIGN_OR_RETURN(const std::string token, catalog::FillPage(transaction.view(), listing, select, page));
  return page.Finish<v1::ListSchemaVersionsResponse>(token);
}

absl::StatusOr<v1::DeleteSchemaVersionsResponse> DeleteSchemaVersions(const catalog::Call& call,
                                                                      v1::DeleteSchemaVersionsRequest& request) {
  ASSIGN_OR_RETURN(const auto range, VersionRangeIn(request.versions()));
  const auto [first, last] = range;
  ASSIGN_OR_RETURN(catalog::Transaction transaction, WriteRegistry(call));
  ASSIGN_OR_RETURN(StoredSchema schema, RequireSchema(call, transaction, request.schema_id()));
  if (const int64_t checkpoint = schema.definition.schema_checkpoint(); first <= checkpoint && checkpoint <= last) {
    return GlueError(kInvalidInput, "Cannot delete checkpoint version.",
                     absl::StrCat("The checkpoint is version ", checkpoint, ". UpdateSchema moves it."));
  }
  if (first == 1) return GlueError(kInvalidInput, "Cannot delete the first version.", "Only DeleteSchema does that.");
  const std::string path = SchemaPath(schema.definition);
  ASSIGN_OR_RETURN(const auto latest, StoredVersion::Latest(transaction, path));
  const int64_t next = NextVersionNumber(schema, latest);
  v1::DeleteSchemaVersionsResponse response;
  // One error stands for all the numbers that were never given out.
  for (int64_t number = first; number <= std::min(last, std::max(first, next)); ++number) {
    ASSIGN_OR_RETURN(const auto stored, StoredVersion::ByNumber(transaction, path, number));
    if (stored) {
      stored->Delete(transaction);
    } else {
      v1::SchemaVersionErrorItem& error = *response.add_schema_version_errors();
      error.set_version_number(number);
      catalog::DescribeError(GlueError(kEntityNotFound, "Schema version is not found."),
                             *error.mutable_error_details());
    }
  }
  schema.definition.set_next_schema_version(next);
  schema.Put(transaction);
  RETURN_IF_ERROR(transaction.Commit());
  return response;
}

absl::StatusOr<v1::CheckSchemaVersionValidityResponse> CheckSchemaVersionValidity(
    const catalog::Call& /*call*/, v1::CheckSchemaVersionValidityRequest& request) {
  const auto schema = schemas::Schema::Read(request.data_format(), request.schema_definition());
  const absl::Status status = schema.ok() ? (*schema)->CheckValid() : schema.status();
  v1::CheckSchemaVersionValidityResponse response;
  response.set_valid(status.ok());
  if (!status.ok()) response.set_error(std::string(status.message()));
  return response;
}

absl::StatusOr<v1::GetSchemaVersionsDiffResponse> GetSchemaVersionsDiff(const catalog::Call& call,
                                                                        v1::GetSchemaVersionsDiffRequest& request) {
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(const StoredSchema schema, RequireSchema(call, transaction, request.schema_id()));
  const auto read = [&](const v1::SchemaVersionNumber& number) -> absl::StatusOr<std::unique_ptr<schemas::Schema>> {
    ASSIGN_OR_RETURN(const StoredVersion stored, RequireVersion(call, transaction, request.schema_id(), number));
    ASSIGN_OR_RETURN(const std::string definition, stored.Definition(transaction));
    return ReadSchemaText(schema.definition.data_format(), definition);
  };
  ASSIGN_OR_RETURN(const auto first, read(request.first_schema_version_number()));
  ASSIGN_OR_RETURN(const auto second, read(request.second_schema_version_number()));
  absl::StatusOr<std::string> patch = schemas::Diff(*first, *second);
  if (!patch.ok())
    return GlueError(kInvalidInput, absl::StrCat("The diff cannot be given: ", patch.status().message()));
  v1::GetSchemaVersionsDiffResponse response;
  response.set_diff(*std::move(patch));
  return response;
}

}  // namespace gluepot::glue
