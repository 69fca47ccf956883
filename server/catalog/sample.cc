#include "server/catalog/sample.h"

#include "absl/strings/str_format.h"
#include "server/catalog/databases.h"
#include "server/catalog/partition_writer.h"
#include "server/catalog/tables.h"

namespace gluepot::catalog {
namespace {

constexpr const char* kDatabase = "analytics";
constexpr const char* kTable = "orders";
constexpr const char* kLocation = "s3://example-lake/orders/";

void Describe(v1::Column& column, const char* name, const char* type) {
  column.set_name(name);
  column.set_type(type);
}

v1::StorageDescriptor ParquetAt(const std::string& location) {
  v1::StorageDescriptor descriptor;
  Describe(*descriptor.add_columns(), "order_id", "bigint");
  Describe(*descriptor.add_columns(), "customer_id", "bigint");
  Describe(*descriptor.add_columns(), "amount", "decimal(12,2)");
  Describe(*descriptor.add_columns(), "status", "string");
  descriptor.set_location(location);
  descriptor.set_input_format("org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat");
  descriptor.set_output_format("org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat");
  descriptor.mutable_serde_info()->set_serialization_library(
      "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe");
  return descriptor;
}

v1::CreateTableRequest OrdersTable() {
  v1::CreateTableRequest request;
  v1::TableInput& table = *request.mutable_table_input();
  table.set_name(kTable);
  table.set_table_type("EXTERNAL_TABLE");
  *table.mutable_storage_descriptor() = ParquetAt(kLocation);
  for (const char* key : {"dt", "region", "hour"}) Describe(*table.add_partition_keys(), key, "string");
  (*table.mutable_parameters())["classification"] = "parquet";
  (*table.mutable_parameters())["partition_filtering.enabled"] = "true";
  v1::PartitionIndex& index = *request.add_partition_indexes();
  index.set_index_name("by_region_dt");
  index.add_keys("region");
  index.add_keys("dt");
  return request;
}

v1::PartitionInput OrdersPartition(int day, const char* region, int hour) {
  v1::PartitionInput partition;
  partition.add_values(absl::StrFormat("2026-07-%02d", day));
  partition.add_values(region);
  partition.add_values(absl::StrFormat("%02d", hour));
  *partition.mutable_storage_descriptor() = ParquetAt(
      absl::StrFormat("%sdt=%s/region=%s/hour=%s/", kLocation, partition.values(0), region, partition.values(2)));
  return partition;
}

}  // namespace

absl::Status AddSample(Catalog& catalog) {
  ASSIGN_OR_RETURN(Transaction transaction, catalog.WriteCatalog(Caller()));
  ASSIGN_OR_RETURN(std::optional<Database> database, FindDatabase(transaction, kDatabase));
  if (!database) {
    v1::CreateDatabaseRequest request;
    request.mutable_database_input()->set_name(kDatabase);
    ASSIGN_OR_RETURN(database, AddDatabase(transaction, request));
  }
  absl::StatusOr<Table> table = AddTable(transaction, *database, OrdersTable());
  if (absl::IsAlreadyExists(table.status())) return absl::OkStatus();
  RETURN_IF_ERROR(table.status());
  PartitionWriter writer(transaction, *std::move(table));
  for (int day = 1; day <= 31; ++day) {
    for (const char* region : {"ap-northeast-2", "us-east-1"}) {
      for (int hour = 0; hour < 24; ++hour) {
        v1::PartitionInput partition = OrdersPartition(day, region, hour);
        RETURN_IF_ERROR(writer.Add(partition));
      }
    }
  }
  return writer.Commit();
}

}  // namespace gluepot::catalog
