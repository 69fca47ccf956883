#include "server/glue/registry/schema_reference.h"

#include "absl/strings/str_cat.h"
#include "server/glue/registry/ids.h"
#include "server/types/merge.h"
#include "server/validation/validation.h"

namespace gluepot::glue {
namespace {

absl::StatusOr<StoredVersion> VersionReferredTo(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                                const v1::SchemaReference& reference) {
  v1::SchemaVersionNumber number;
  // Terraform sends a number beside an id.
  if (reference.has_schema_version_id())
    return RequireVersion(call, transaction, {}, number, reference.schema_version_id());
  if (reference.has_schema_version_number()) {
    number.set_version_number(reference.schema_version_number());
  } else {
    ASSIGN_OR_RETURN(const StoredSchema schema, RequireSchema(call, transaction, reference.schema_id()));
    RETURN_IF_ERROR(ForEachAvailable(transaction, SchemaPath(schema.definition), [&](int64_t last, absl::string_view) {
      number.set_version_number(last);
      return false;
    }));
  }
  number.set_latest_version(!number.has_version_number());  // With none AVAILABLE, the latest explains the refusal.
  return RequireVersion(call, transaction, reference.schema_id(), number);
}

}  // namespace

absl::Status FollowSchemaReference(const catalog::Call& call, v1::TableInput& table) {
  const v1::SchemaReference& reference = table.storage_descriptor().schema_reference();
  if (reference.ByteSizeLong() == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const catalog::ReadTransaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(const StoredVersion stored, VersionReferredTo(call, transaction, reference));
  const std::string path = SchemaPath(stored.version);
  const auto unfit = [&](absl::string_view reason) {
    return GlueError(kInvalidInput,
                     absl::StrCat("Version ", stored.version.version_number(), " of the schema ", path,
                                  " cannot give a table its columns: ", reason, "."),
                     "Refer to an AVAILABLE version whose fields fit columns, or give Columns instead.");
  };
  if (stored.version.status() != kAvailable) return unfit("its status is " + stored.version.status());
  ASSIGN_OR_RETURN(const StoredSchema schema, StoredSchema::Require(transaction, path));
  ASSIGN_OR_RETURN(const std::string definition, stored.Definition(transaction));
  ASSIGN_OR_RETURN(const auto parsed, ReadSchemaText(schema.definition.data_format(), definition));
  const absl::StatusOr<std::vector<schemas::Column>> columns = parsed->Columns();
  if (!columns.ok()) return unfit(columns.status().message());

  v1::StorageDescriptor& descriptor = *table.mutable_storage_descriptor();
  descriptor.clear_columns();
  auto& empty = *descriptor.mutable_sent_empty();
  empty.erase(std::remove(empty.begin(), empty.end(), uint32_t{v1::StorageDescriptor::kColumnsFieldNumber}),
              empty.end());
  for (const auto& [name, type] : *columns) {
    v1::Column& column = *descriptor.add_columns();
    column.set_name(name);
    column.set_type(types::Spell(types::AsStored(type, "string")));
    // It must pass as a column of a request, or the table could not be sent back or imported.
    if (!validation::Validate(column, column.SerializeAsString()).ok() || types::DepthOf(type) > types::kMaxTypeDepth) {
      return unfit(
          absl::StrCat("the name or the type of field ", descriptor.columns_size(),
                       " does not fit a column, as it is empty, too long or too deep, or has a control character"));
    }
  }
  return absl::OkStatus();
}

}  // namespace gluepot::glue
