// Between Glue's JSON and Iceberg's.

#include "server/iceberg/glue_spelling.h"

#include <gtest/gtest.h>

#include "proto/codec/json.h"
#include "server/iceberg/columns.h"
#include "tests/iceberg/printing.h"

namespace gluepot::iceberg {
namespace {

using Example = std::pair<std::string, std::string>;

std::string UpdatesOf(const std::string& glue_json) {
  v1::UpdateIcebergTableInput input;
  const std::string wire = codec::JsonToWire(*v1::IcebergTableUpdate::descriptor(), glue_json).value();
  EXPECT_TRUE(input.add_updates()->ParseFromString(wire));
  return Outcome([&] { return Print(Member(CommitOf(input), "updates")); });
}

std::string AsGlueJson(const google::protobuf::Message& message) {
  std::string json;
  EXPECT_TRUE(codec::AppendWireAsJson(*message.GetDescriptor(), message.SerializeAsString(), json).ok());
  return json;
}

TEST(GlueSpellingTest, MakesIcebergsUpdates) {
  const Example cases[] = {
      {R"({"Schema":{"SchemaId":4},"Location":"l"})",
       R"([{"schema":{"schema-id":4},"action":"add-schema"},{"schema-id":-1,"action":"set-current-schema"},)"
       R"({"location":"l","action":"set-location"}])"},
      {R"({"PartitionSpec":{"SpecId":4}})",
       R"([{"spec":{"spec-id":4},"action":"add-spec"},{"spec-id":-1,"action":"set-default-spec"}])"},
      {R"({"SortOrder":{"OrderId":4}})",
       R"([{"sort-order":{"order-id":4},"action":"add-sort-order"},{"sort-order-id":-1,)"
       R"("action":"set-default-sort-order"}])"},
      {R"({"Properties":{"a":"1"},"KeyId":"k"})", R"([{"updates":{"a":"1"},"action":"set-properties"}])"},
      {R"({"EncryptionKey":{"KeyId":"k"}})", R"([{"encryption-key":{"key-id":"k"},"action":"add-encryption-key"}])"},
      {R"({"Action":"add-schema","Schema":{"Fields":[{"Id":1,"WriteDefault":1.5}]},"Location":"l"})",
       R"([{"schema":{"fields":[{"id":1,"write-default":1.5}]},"action":"add-schema"}])"},
      {R"({"Action":"set-current-schema","Schema":{"SchemaId":4}})",
       R"([{"schema-id":4,"action":"set-current-schema"}])"},
      {R"({"Action":"set-current-schema","Schema":{}})", R"([{"schema-id":-1,"action":"set-current-schema"}])"},
      {R"({"Action":"set-default-spec","PartitionSpec":{"SpecId":4}})",
       R"([{"spec-id":4,"action":"set-default-spec"}])"},
      {R"({"Action":"set-default-sort-order","SortOrder":{"OrderId":4}})",
       R"([{"sort-order-id":4,"action":"set-default-sort-order"}])"},
      {R"({"Action":"remove-properties","Properties":{"a":"1"}})",
       R"([{"removals":["a"],"action":"remove-properties"}])"},
      {R"({"Action":"remove-encryption-key","KeyId":"k"})", R"([{"key-id":"k","action":"remove-encryption-key"}])"},
      {R"({"Action":"add-spec","Location":"l"})", "InvalidInput: 'partition-spec' must be given."},
  };
  for (const auto& [update, updates] : cases) EXPECT_EQ(UpdatesOf(update), updates) << update;
}

TEST(GlueSpellingTest, GivesMetadataGluesNames) {
  const Example cases[] = {
      {R"({"format-version":2,"unknown":1,"location":null})", R"({"FormatVersion":"2"})"},
      {R"({"properties":{"a-b":"1"}})", R"({"Properties":{"a-b":"1"}})"},
      {R"({"schemas":[{"schema-id":1,"fields":[{"type":{"element-id":2}}]}]})",
       R"({"Schemas":[{"SchemaId":1,"Fields":[{"Type":{"element-id":2}}]}]})"},
      {R"({"schemas":[1]})", "InvalidInput: 'schemas' must be an object."},
  };
  for (const Example& each : cases) {
    const std::string outcome = Outcome([&] {
      v1::IcebergTableMetadata metadata;
      FromTree(Parse(each.first, "The metadata").get_object(), metadata);
      return AsGlueJson(metadata);
    });
    EXPECT_EQ(outcome, each.second) << each.first;
  }
}

TEST(GlueSpellingTest, SummarizesTheNewestSnapshotFirst) {
  Value table = NewTable(1);
  CommitText(table, R"(
      {"action":"add-spec","spec":{"fields":[{"source-id":1,"name":"p","transform":"bucket[2]"}]}},
      {"action":"set-default-spec","spec-id":-1},
      {"action":"add-snapshot","snapshot":{"snapshot-id":1,"timestamp-ms":1500,"manifest-list":"m"}},
      {"action":"add-snapshot","snapshot":{"snapshot-id":2,"timestamp-ms":2000,"manifest-list":"m",
                                           "summary":{"operation":"append","total-records":"7"}}},
      {"action":"set-snapshot-ref","ref-name":"old","type":"tag","snapshot-id":1})");
  EXPECT_EQ(AsGlueJson(Summarize(table.get_object())),
            R"({"FormatVersion":1,"Fields":[{"Id":1,"Name":"id","Type":"long","Required":false}],)"
            R"("Partitioning":["bucket[2](id) as p"],"Snapshots":[{"Id":"2","Time":2,"Operation":"append",)"
            R"("Records":"7","Refs":[]},{"Id":"1","Time":1.5,"Refs":["old"]}],"SnapshotCount":2})");
}

TEST(ColumnsTest, GivesHivesTypesIcebergsNames) {
  const Example cases[] = {
      {"tinyint", "int"},
      {"bigint", "long"},
      {"varchar(3)", "string"},
      {"decimal(9,2)", "decimal(9, 2)"},
      {"array<struct<SKU:string>>", "list<struct<sku:string>>"},
      {"map<string,bigint>", "map<string,long>"},
      {"array<", "InvalidInput: The type of the column c is missing or malformed."},
  };
  for (const auto& [hive, described] : cases) {
    Columns columns;
    columns.Add()->set_name("c");
    columns[0].set_type(hive);
    const std::string outcome =
        Outcome([&] { return DescribeType(Member(Items(SchemaOf(columns), "fields")[0].get_object(), "type")); });
    EXPECT_EQ(outcome, described) << hive;
  }
}

}  // namespace
}  // namespace gluepot::iceberg
