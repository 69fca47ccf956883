// A definition goes in, and out comes its error, or the columns of a table that holds its data.

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/schemas/schema.h"

namespace gluepot::schemas {
namespace {

using ::testing::HasSubstr;

struct Case {
  std::string format, definition, outcome;
};

// Empty if it is valid.
std::string ErrorIn(absl::string_view format, absl::string_view definition) {
  const auto schema = Schema::Read(format, definition);
  return std::string((schema.ok() ? (*schema)->CheckValid() : schema.status()).message());
}

std::string ColumnsOf(absl::string_view format, absl::string_view definition) {
  const auto columns = Schema::Read(format, definition).value()->Columns();
  if (!columns.ok()) return std::string(columns.status().message());
  return absl::StrJoin(*columns, " ", [](std::string* out, const Column& column) {
    absl::StrAppend(out, column.name, ":", types::Spell(column.type));
  });
}

std::string Repeated(absl::string_view text, int times) {
  return absl::StrJoin(std::vector<absl::string_view>(times, text), "");
}

// An Avro record R with the one field f.
std::string Record(absl::string_view type, absl::string_view more = "") {
  return absl::StrCat(R"({"type":"record","name":"R","fields":[{"name":"f","type":)", type, more, "}]}");
}

TEST(DefinitionTest, AnErrorNamesItsCause) {
  const Case cases[] = {
      {"AVRO", " ", "end-of-input"},
      {"AVRO", R"("Order")", R"(Undefined name: "Order")"},
      {"AVRO",
       R"({"type": "record", "name": "Order", "fields": [{"name": "a", "type": "string"}, {"name": "a",)"
       R"( "type": "string"}]})",
       "Duplicate field a"},
      {"AVRO", R"({"type": "record", "name": "Order", "fields": [{"name": "a-b", "type": "string"}]})", "a-b"},
      {"AVRO", R"({"type": "record", "name": "Order", "fields": [{"name": "a", "type": "string", "default": 0}]})",
       "Invalid default for field a"},
      {"AVRO", R"(["int", "int"])", "Duplicate in union"},
      {"JSON", "{} x", "column: 4"},
      {"JSON", R"({"required": "id"})", "$.required"},
      {"JSON", R"({"items": {"$ref": "#/definitions/é"}})", "#/definitions/é points at nothing"},
      {"PROTOBUF", "message M { optional Other a = 1; }", R"("Other" is not defined)"},
      {"PROTOBUF", "message M { optional int32 a = 1; optional int32 b = 1; }", "M.b"},
      {"JSON", R"({"items": {"$ref": "#nowhere"}})", "#nowhere points at nothing"},
      {"JSON", R"({"items": {"$ref": "#/a%20b"}})", "#/a%20b points at nothing"},
      {"PROTOBUF", R"(import "google/protobuf/timestamp.proto"; message M { optional strng b = 2; })",
       R"("strng" is not)"},
      {"JSON", R"({"required": ["a", "a"]})", "$.required: unique items expected"},
      {"JSON", R"({"exclusiveMinimum": true})", "minimum beside it expected"},
      {"JSON", R"({"$ref": "#/$defs/a", "$defs": {"a": {"anyOf": []}}})", "#/$defs/a.anyOf: at least 1 item"},
      {"PROTOBUF", "message M { message N { optional group G = 1 {} } }", "M.N.g: the Schema Registry does not"},
      {"PROTOBUF", "message M { oneof o { group G = 1 {} } }", "does not support groups"},
      {"PROTOBUF", "message M { extensions 5 to 9; }", "does not support extensions"},
      {"PROTOBUF", R"(import "a.proto"; extend A { optional int32 b = 5; })", "does not support extensions"},
      {"PROTOBUF", "message é {}", "Syntax error in :1:"},
      {"AVRO", Repeated("[", 100'000), "levels deep"},
      {"PROTOBUF", Repeated("message M {", 15'000), "30 levels"},
      {"PROTOBUF", "message M { reserved " + Repeated("1,", 80'000) + "1; }", "1000 reserved"},
  };
  for (const auto& [format, definition, cause] : cases)
    EXPECT_THAT(ErrorIn(format, definition), HasSubstr(cause)) << definition.substr(0, 200);
}

TEST(DefinitionTest, AnAvroDefaultMustFitThroughout) {
  const struct {
    std::string type, fitting, unfit;
  } cases[] = {
      {R"({"type":"record","name":"Inner","fields":[{"name":"a","type":"int"}]})", R"({"a":1})", "{}"},
      {R"({"type":"enum","name":"E","symbols":["A"]})", R"("A")", R"("B")"},
      {R"("double")", R"("NaN")", R"("abc")"},
      {R"(["string","null"])", R"("a")", "null"},
      {R"(["null","string"])", "null", R"("a")"},
      {R"({"type":"array","items":["int","null"]})", "[1]", "[null]"},
      {R"({"type":"record","name":"Inner","fields":[{"name":"a","type":["null","int"]}]})", R"({"a":null})",
       R"({"a":1})"},
      {R"("int")", "2147483647", "1099511627776"},
      {R"({"type":"array","items":"int"})", "[1]", R"(["x"])"},
      {R"({"type":"map","values":"int"})", R"({"a":1})", R"({"a":"x"})"},
      {R"({"type":"array","items":"R"})", R"([{"f":[]}])", R"([{"f":1}])"},
  };
  for (const auto& [type, fitting, unfit] : cases) {
    SCOPED_TRACE(type);
    EXPECT_EQ(ErrorIn("AVRO", Record(type, R"(,"default":)" + fitting)), "");
    EXPECT_THAT(ErrorIn("AVRO", Record(type, R"(,"default":)" + unfit)), HasSubstr("Invalid default for field f"));
  }
}

TEST(DefinitionTest, GivesColumns) {
  const Case cases[] = {
      {"AVRO", Record(R"(["null","long"])"), "f:bigint"},
      {"AVRO", Record(R"({"type":"int","logicalType":"date"})"), "f:date"},
      {"AVRO", Record(R"({"type":"map","values":{"type":"array","items":"bytes"}})"), "f:map<string,array<binary>>"},
      {"AVRO", Record(R"(["null","R"])"), "its Avro type 'R' holds itself"},
      {"JSON", R"({"type":"object","properties":{"a":{"type":"integer"},"b":{"type":["number","null"]}}})",
       "a:bigint b:double"},
      {"JSON", R"({"type":"object","properties":{"a":{"type":"array","items":{"type":"string"}}}})", "a:array<string>"},
      {"JSON", R"({"type":"string"})", "it has no properties"},
      {"PROTOBUF", "message M { optional int64 a = 1; repeated string b = 2; map<string, bool> c = 3; }",
       "a:bigint b:array<string> c:map<string,boolean>"},
      {"PROTOBUF", "message M { message N { optional float x = 1; } optional N n = 1; }", "n:struct<x:float>"},
  };
  for (const auto& [format, definition, columns] : cases)
    EXPECT_EQ(ColumnsOf(format, definition), columns) << definition;
}

}  // namespace
}  // namespace gluepot::schemas
