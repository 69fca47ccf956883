#include "client/library/synthetic.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/civil_time.h"

namespace gluepot::synthetic {
namespace {

constexpr const char* kRoot = "s3://example-lake/events/";
constexpr std::array<const char*, kRegions> kRegionNames = {
    "ap-northeast-1", "ap-northeast-2", "ap-south-1", "ap-southeast-1", "ap-southeast-2", "ca-central-1",
    "eu-central-1",   "eu-north-1",     "eu-west-1",  "eu-west-2",      "eu-west-3",      "sa-east-1",
    "us-east-1",      "us-east-2",      "us-west-1",  "us-west-2"};
constexpr std::array kColumnTypes = {"bigint", "string", "double", "timestamp"};

void Describe(v1::Column& column, const std::string& name, const char* type) {
  column.set_name(name);
  column.set_type(type);
}

}  // namespace

std::string Partition::Location() const {
  return absl::StrCat(kRoot, "dt=", dt, "/region=", region, "/hour=", hour, "/");
}

Partition PartitionAt(int64_t number) {
  const absl::CivilDay day = absl::CivilDay(2000, 1, 1) + number / kPartitionsPerDay;
  return {.dt = absl::StrFormat("%d-%02d-%02d", day.year(), day.month(), day.day()),
          .region = kRegionNames[number / kHours % kRegions],
          .hour = absl::StrFormat("%02d", number % kHours)};
}

v1::StorageDescriptor DescriptorAt(const std::string& location) {
  v1::StorageDescriptor descriptor;
  for (int i = 0; i < kColumns; ++i) {
    Describe(*descriptor.add_columns(), absl::StrCat("column_", i), kColumnTypes[i % kColumnTypes.size()]);
  }
  descriptor.set_location(location);
  descriptor.set_input_format("org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat");
  descriptor.set_output_format("org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat");
  descriptor.mutable_serde_info()->set_serialization_library(
      "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe");
  return descriptor;
}

v1::CreateTableRequest TableRequest(const std::string& database, const std::string& table) {
  v1::CreateTableRequest request;
  request.set_database_name(database);
  v1::TableInput& input = *request.mutable_table_input();
  input.set_name(table);
  input.set_table_type("EXTERNAL_TABLE");
  *input.mutable_storage_descriptor() = DescriptorAt(kRoot);
  for (const char* key : {"dt", "region", "hour"}) Describe(*input.add_partition_keys(), key, "string");
  (*input.mutable_parameters())["classification"] = "parquet";
  (*input.mutable_parameters())["partition_filtering.enabled"] = "true";
  v1::PartitionIndex& index = *request.add_partition_indexes();
  index.set_index_name("by_region_dt");
  index.add_keys("region");
  index.add_keys("dt");
  return request;
}

}  // namespace gluepot::synthetic
