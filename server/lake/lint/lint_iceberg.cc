#include "server/lake/lint/lint_iceberg.h"

#include "server/lake/lint/lint_checks.h"
#include "server/lake/lint/lint_listed.h"
#include "server/lake/table_format.h"
#include "server/table_formats/commits.h"

namespace gluepot::lake {
namespace {

constexpr const char* kPointAtMetadata =
    "Set the parameter metadata_location to the table's newest metadata file, or drop the table. A snapshot or an "
    "export of the catalog holds no file of the lake.";

void CheckHivePartitioning(const v1::Table& table, v1::LintTableResponse& report) {
  if (!table.partition_keys().empty()) {
    AddFinding("iceberg-hive-keys",
               "This Iceberg table has partition keys in Glue. Iceberg prunes by its own partition spec, so the keys "
               "prune nothing, and mislead clients that take it for a Hive table.",
               "Remove PartitionKeys, and partition the table through an Iceberg engine.", report);
  }
  if (ParameterIs(table, "projection.enabled", "true")) {
    AddFinding("iceberg-projection",
               "This Iceberg table has partition projection, which has no effect: Iceberg lists its files itself.",
               "Remove the projection.* properties.", report);
  }
}

}  // namespace

void CheckIceberg(const catalog::Call& call, const Lake& lake, const v1::Table& table, v1::LintTableResponse& report) {
  CheckHivePartitioning(table, report);
  const auto pointer = table.parameters().find(kMetadataLocation);
  if (pointer == table.parameters().end() || pointer->second.empty()) {
    return AddFinding("iceberg-metadata", "This Iceberg table names no metadata file, so every query fails.",
                      kPointAtMetadata, report);
  }
  const auto store = lake.StoreFor(call);
  if (!store.ok()) return AddNoteOnMissingLake(store.status(), report);
  const absl::StatusOr<bool> exists = (*store)->Exists(pointer->second);
  if (!exists.ok()) return report.set_unchecked(std::string(exists.status().message()));
  if (!*exists) {
    return AddFinding("iceberg-metadata", "The metadata file of this Iceberg table is gone, so every query fails.",
                      kPointAtMetadata, report, {pointer->second});
  }
  const absl::Status read = table_formats::ReadIcebergTable(call, lake, table).status();
  if (!read.ok() && ExceptionName(read) != kInvalidInput.name) return report.set_unchecked(std::string(read.message()));
  if (!read.ok()) {
    AddFinding("iceberg-metadata", "The metadata file of this Iceberg table cannot be read, so every query fails.",
               kPointAtMetadata, report, {std::string(read.message())});
  } else {
    CheckListedTable(**store, table, report);
  }
}

}  // namespace gluepot::lake
