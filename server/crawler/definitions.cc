#include "server/crawler/definitions.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/numeric/int128.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "server/filter/key_type.h"
#include "server/types/merge.h"
#include "storage/stable_hash.h"

namespace gluepot::crawler {
namespace {

using Parameters = google::protobuf::Map<std::string, std::string>;
using Columns = google::protobuf::RepeatedPtrField<v1::Column>;

constexpr size_t kMaxNameBytes = 128;

// Such as a delimiter, a header or Avro's schema.
void DescribeReading(const Contents& contents, Parameters& parameters) {
  parameters.erase("skip.header.line.count");
  for (const auto& [name, value] : *contents.parameters) parameters[name] = value;
}

void DescribeContents(const Contents& contents, Parameters& parameters) {
  const formats::FileFormat* format = contents.encoding.format;
  parameters.erase("recordCount");
  parameters.erase("averageRecordSize");
  parameters["classification"] = format != nullptr ? format->classification : "UNKNOWN";
  if (contents.files == 0) return;
  parameters["compressionType"] = std::string(contents.encoding.compression);
  parameters["typeOfData"] = "file";
  parameters["objectCount"] = absl::StrCat(contents.files);
  parameters["sizeKey"] = absl::StrCat(contents.bytes);
  if (format == nullptr) return;
  // Files that were not read count as the others do.
  const auto rows = absl::int128(contents.rows) * contents.bytes / contents.bytes_read;
  parameters["recordCount"] = absl::StrFormat("%d", rows);
  parameters["averageRecordSize"] = absl::StrCat(contents.bytes_read / std::max<int64_t>(contents.rows, 1));
}

void SetFormats(const Contents& contents, v1::StorageDescriptor& descriptor) {
  const auto& [format, compression, serde_class, serde_parameters] = contents.encoding;
  descriptor.set_compressed(compression != "none");
  if (format == nullptr) return;
  v1::SerDeInfo& serde = *descriptor.mutable_serde_info();
  // A SerDe that a person has chosen stays, with its settings.
  const std::string found = serde_class.empty() ? format->classes.serde : std::string(serde_class);
  if (serde.has_serialization_library() && serde.serialization_library() != found && serde_class.empty()) return;
  if (descriptor.input_format().empty()) {
    descriptor.set_input_format(format->classes.input_format);
    descriptor.set_output_format(format->classes.output_format);
  }
  serde.set_serialization_library(found);
  formats::Properties properties = serde_parameters;
  if (format->configure_serde != nullptr)
    format->configure_serde(*contents.schema.Get(), *contents.parameters, properties);
  for (const auto& [name, value] : properties) (*serde.mutable_parameters())[name] = value;
}

bool IsIndexable(const formats::FileColumn& key) {
  return filter::IsIndexable(filter::ClassifyType(types::Spell(key.type)));
}

// A column that stays keeps its comment and parameters.
void SetColumns(const Contents& contents, bool only_add, Columns& columns) {
  const Columns before = columns;
  absl::flat_hash_map<absl::string_view, Columns::const_iterator> by_name;
  for (auto column = before.begin(); column != before.end(); ++column) by_name.emplace(column->name(), column);
  if (!only_add) columns.Clear();
  const bool is_text = contents.encoding.format != nullptr && contents.encoding.format->infers_types;
  const std::shared_ptr<const formats::Schema> schema = contents.schema.Get();
  for (const formats::FileColumn& found : *schema) {
    const std::string name = FoldName(found.name);
    const auto known = by_name.contains(name) ? by_name.at(name) : before.end();
    const types::ColumnType type = types::AsStored(found.type, is_text ? "string" : "int");
    if (only_add && known != before.end()) {
      const types::ColumnType stored = types::TypeOfText(known->type());
      const types::ColumnType merged = types::MergeTypes(stored, type, types::Widening::kOnlyNewFields).type;
      if (merged != stored) columns[static_cast<int>(known - before.begin())].set_type(types::Spell(merged));
      continue;
    }
    v1::Column& column = *columns.Add();
    if (known != before.end()) column = *known;
    column.set_name(name);
    column.set_type(types::Spell(type));
  }
}

// Returns whether the files say how `descriptor` is read. They do not if some were left out, and the rest have only a
// part of its columns: Avro's schema, say, would lose the others.
bool RefreshStorage(const Contents& contents, bool is_partial, bool only_add, v1::StorageDescriptor& descriptor) {
  const int known = descriptor.columns_size();
  SetColumns(contents, is_partial || only_add, *descriptor.mutable_columns());
  DescribeContents(contents, *descriptor.mutable_parameters());
  if (is_partial && descriptor.columns_size() == known && std::ssize(*contents.schema.Get()) < known) return false;
  SetFormats(contents, descriptor);
  DescribeReading(contents, *descriptor.mutable_parameters());
  return true;
}

v1::StorageDescriptor DescribeStorage(const std::string& location, const Contents& contents) {
  v1::StorageDescriptor descriptor;
  RefreshStorage(contents, /*is_partial=*/false, /*only_add=*/false, descriptor);
  descriptor.set_location(location);
  descriptor.set_number_of_buckets(-1);
  if (descriptor.columns().empty()) descriptor.add_sent_empty(v1::StorageDescriptor::kColumnsFieldNumber);
  descriptor.add_sent_empty(v1::StorageDescriptor::kBucketColumnsFieldNumber);
  return descriptor;
}

void Inherit(const v1::StorageDescriptor& table, v1::StorageDescriptor& partition) {
  *partition.mutable_columns() = table.columns();
  *partition.mutable_serde_info() = table.serde_info();
  partition.set_input_format(table.input_format());
  partition.set_output_format(table.output_format());
}

}  // namespace

std::array<std::string, 2> Definitions::NamesFor(const FoundTable& found) const {
  std::string name = absl::AsciiStrToLower(crawler_.table_prefix() + found.folder).substr(0, kMaxNameBytes);
  std::ranges::replace_if(name, [](char c) { return !absl::ascii_isalnum(c); }, '_');
  return {name, absl::StrFormat("%s_%016x", name, storage::StableHash(found.location))};
}

v1::CreateTableRequest Definitions::NewTable(const FoundTable& found, const std::string& name) const {
  v1::CreateTableRequest request;
  request.set_database_name(found.name ? found.name->database : crawler_.database_name());
  v1::TableInput& table = *request.mutable_table_input();
  table.set_name(name);
  table.set_owner("owner");
  table.set_table_type("EXTERNAL_TABLE");
  *table.mutable_storage_descriptor() = DescribeStorage(found.location, found.contents);
  DescribeReading(found.contents, *table.mutable_parameters());
  DescribeTable(found, table);
  StampWithRun(table);
  if (found.keys.empty()) table.add_sent_empty(v1::TableInput::kPartitionKeysFieldNumber);
  for (const formats::FileColumn& key : found.keys) {
    v1::Column& column = *table.add_partition_keys();
    column.set_name(key.name);
    column.set_type(types::Spell(key.type));
  }
  if (!found.keys.empty() && std::ranges::all_of(found.keys, IsIndexable) &&
      (!configuration_.has_create_partition_index() || configuration_.create_partition_index())) {
    v1::PartitionIndex& index = *request.add_partition_indexes();
    index.set_index_name("crawler_partition_index");
    for (const formats::FileColumn& key : found.keys) index.add_keys(key.name);
    (*table.mutable_parameters())["partition_filtering.enabled"] = "true";
  }
  return request;
}

v1::PartitionInput Definitions::NewPartition(const FoundPartition& found, const v1::Table& table) const {
  v1::PartitionInput partition;
  partition.mutable_values()->Assign(found.values.begin(), found.values.end());
  *partition.mutable_storage_descriptor() = DescribeStorage(found.location, found.contents);
  if (InheritsFromTable()) Inherit(table.storage_descriptor(), *partition.mutable_storage_descriptor());
  return partition;
}

void Definitions::Refresh(const FoundTable& found, v1::TableInput& table) const {
  table.mutable_parameters()->erase(kDeprecatedBy);
  if (!MayUpdate()) return;
  v1::StorageDescriptor& descriptor = *table.mutable_storage_descriptor();
  const bool only_add = configuration_.crawler_output().tables().has_add_or_update_behavior();
  if (RefreshStorage(found.contents, found.is_partial, only_add, descriptor))
    DescribeReading(found.contents, *table.mutable_parameters());
  descriptor.clear_schema_reference();  // Or the next UpdateTable would undo the columns.
  DescribeTable(found, table);
}

void Definitions::DescribeTable(const FoundTable& found, v1::TableInput& table) const {
  DescribeContents(found.contents, *table.mutable_parameters());
  for (Parameters* parameters :
       {table.mutable_parameters(), table.mutable_storage_descriptor()->mutable_parameters()}) {
    (*parameters)[kUpdatedBy] = crawler_.name();
    (*parameters)["CrawlerSchemaSerializerVersion"] = "1.0";
    (*parameters)["CrawlerSchemaDeserializerVersion"] = "1.0";
  }
}

void Definitions::StampWithRun(v1::TableInput& table) const {
  (*table.mutable_parameters())["CRAWL_RUN_ID"] = run_id_;
  (*table.mutable_storage_descriptor()->mutable_parameters())["CRAWL_RUN_ID"] = run_id_;
}

void Definitions::Refresh(const FoundPartition& found, const v1::Table& table, v1::PartitionInput& partition) const {
  partition.mutable_parameters()->erase(kDeprecatedBy);
  v1::StorageDescriptor& descriptor = *partition.mutable_storage_descriptor();
  if (MayUpdate()) RefreshStorage(found.contents, found.is_partial, /*only_add=*/false, descriptor);
  if (InheritsFromTable()) Inherit(table.storage_descriptor(), descriptor);
}

}  // namespace gluepot::crawler
