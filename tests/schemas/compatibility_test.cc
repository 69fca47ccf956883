// Two versions of a schema go in, and out comes the field that keeps each from reading the other's data.

#include <gmock/gmock.h>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/schemas/schema.h"

namespace gluepot::schemas {
namespace {

struct Change {
  std::string before, after;
  std::string backward, forward;  // The field that breaks the mode, or "ok".
};

// "ok", or the obstacle.
std::string Reading(absl::string_view format, const std::string& reader, const std::string& writer) {
  const std::unique_ptr<Schema> reading = Schema::Read(format, reader).value();
  const std::unique_ptr<Schema> writing = Schema::Read(format, writer).value();
  return reading->ObstacleToReading(*writing).value().value_or("ok");
}

std::string PlaceIn(const std::string& obstacle) { return obstacle.substr(0, obstacle.find(": ")); }

void Check(absl::string_view format, const Change& change, const std::string& preamble = "") {
  SCOPED_TRACE(absl::StrCat(change.before, " to ", change.after));
  const std::string before = preamble + change.before;
  const std::string after = preamble + change.after;
  EXPECT_EQ(PlaceIn(Reading(format, after, before)), change.backward);
  EXPECT_EQ(PlaceIn(Reading(format, before, after)), change.forward);
}

TEST(CompatibilityTest, Avro) {
  const Change changes[] = {
      {R"({"type":"record","name":"Order","fields":[{"name":"a","type":"string"}]})",
       R"({"type":"record","name":"Order","fields":[{"name":"a","type":"string"},{"name":"b","type":"int",)"
       R"("default":0}]})",
       "ok", "ok"},
      {R"({"type":"record","name":"Order","fields":[{"name":"a","type":"string"}]})",
       R"({"type":"record","name":"Order","fields":[{"name":"a","type":"string"},{"name":"b","type":"string"}]})",
       "Order.b", "ok"},
      {R"({"type":"record","name":"Order","fields":[{"name":"a","type":"int","default":0}]})",
       R"({"type":"record","name":"Order","fields":[{"name":"a","type":"long","default":0}]})", "ok", "Order.a"},
  };
  for (const Change& change : changes) Check("AVRO", change);
}

TEST(CompatibilityTest, Protobuf) {
  const std::string preamble = R"(syntax = "proto2"; package p; import "google/protobuf/timestamp.proto"; )";
  const Change changes[] = {
      {"message M { optional int32 a = 1; }",
       "message M { optional int32 a = 1;optional google.protobuf.Timestamp b = 2; }", "ok", "ok"},
      {"message M { optional int32 a = 1; }", "message M { optional int32 a = 1;required string b = 2; }", "p.M.b",
       "ok"},
      {"message M { optional int32 a = 1;required string b = 2; }", "message M { optional int32 a = 1; }", "ok",
       "p.M.b"},
      {"message M { optional int32 a = 1; }", "message M { optional int64 renamed = 1; }", "ok", "ok"},
      {"message M { optional int32 a = 1; }", "message M { optional string a = 1; }", "p.M.a", "p.M.a"},
      {"message M { optional int32 a = 1; }", "message M { repeated int32 a = 1; }", "ok", "p.M.a"},
      {"message M { optional int32 a = 1;optional int32 b = 2; }",
       "message M { oneof o { int32 a = 1; int32 b = 2; } }", "p.M.b", "ok"},
      {"message M { optional M m = 1; map<string, int32> n = 2; }",
       "message M { optional M m = 1; map<string, float> n = 2; }", "p.M.n.value", "p.M.n.value"},
      {"message M { optional int32 a = 1; }",
       "message M { optional int32 a = 1; } service S { rpc Get(M) returns (M); }", "ok", "p.S.Get"},
      {"message M { optional int32 a = 1; }", "message M { optional int32 a = 1; } message N {}", "ok", "p.N"},
      {R"(message M { optional Money a = 1; } import "money.proto";)",
       R"(message M { optional p.Money a = 1; } import "money.proto";)", "ok", "ok"},
      {R"(message M { optional Money a = 1; } import "money.proto";)",
       R"(message M { optional other.Money a = 1; } import "money.proto";)", "p.M.a", "p.M.a"},
      {R"(message M { optional .Money a = 1; } import "money.proto";)",
       R"(message M { optional p.Money a = 1; } import "money.proto";)", "p.M.a", "p.M.a"},
  };
  for (const Change& change : changes) Check("PROTOBUF", change, preamble);
}

// A oneOf of objects whose member k tells them apart.
std::string TaggedUnion(int size) {
  std::vector<std::string> branches(size);
  for (int tag = 0; tag < size; ++tag)
    branches[tag] = absl::StrCat(R"({"properties":{"k":{"const":)", tag, R"(}},"required":["k"]})");
  return absl::StrCat(R"({"type":"object","oneOf":[)", absl::StrJoin(branches, ","), "]}");
}

TEST(CompatibilityTest, JsonSchema) {
  const Change changes[] = {
      {R"({"type":"object","properties":{"a":{"type":"string"}},"required":[],"additionalProperties":false})",
       R"({"type":"object","properties":{"a":{"type":"string"},"b":{"type":"string"}},"required":[],)"
       R"("additionalProperties":false})",
       "ok", "$.b"},
      {R"({"type":"object","properties":{"a":{"type":"string"}},"required":[],"additionalProperties":false})",
       R"({"type":"object","properties":{"a":{"type":"string"}},"required":["a"],"additionalProperties":false})", "$.a",
       "ok"},
      {R"({"properties":{"a":{"type":"string"}}})", R"({"properties":{"a":{"type":"string"},"b":{"type":"string"}}})",
       "$.b", "ok"},
      {R"({"type":"object","properties":{"a":{"type":"integer"}},"required":[],"additionalProperties":false})",
       R"({"type":"object","properties":{"a":{"type":"number"}},"required":[],"additionalProperties":false})", "ok",
       "$.a"},
      {R"({"type":"object","properties":{},"required":[],"additionalProperties":false})", R"({"type":"object"})", "ok",
       "$.*"},
      {R"({"items":{"enum":["a"]}})", R"({"items":{"enum":["a","b"]}})", "ok", "$[]"},
      {R"({"enum":["ab"]})", R"({"type":"string","maxLength":2,"pattern":"^a"})", "ok", "$"},
      {R"({"type":"integer","exclusiveMinimum":0})", R"({"type":"integer","minimum":1})", "ok", "ok"},
      {R"({"type":"number","exclusiveMaximum":5})", R"({"type":"number","maximum":5})", "ok", "$"},
      {R"({"type":"integer","multipleOf":2})", R"({"type":"integer","multipleOf":4})", "$", "ok"},
      {R"({"type":["string","null"]})", R"({"oneOf":[{"type":"null"},{"type":"string"}]})", "ok", "ok"},
      {R"({"anyOf":[{"type":"null"},{"type":"object","properties":{"a":{"type":"integer"}},"required":[],)"
       R"("additionalProperties":false}]})",
       R"({"anyOf":[{"type":"null"},{"type":"object","properties":{"a":{"type":"number"}},"required":[],)"
       R"("additionalProperties":false}]})",
       "ok", "$.a"},
      {R"({"allOf":[{"type":"string"},{"maxLength":3}]})", R"({"allOf":[{"type":"string"},{"maxLength":4}]})", "ok",
       "$"},
      {R"({"type":"object","properties":{},"required":[],"additionalProperties":false,)"
       R"("patternProperties":{"^x":{"type":"string"}}})",
       R"({"type":"object","properties":{"x1":{"type":"string"}},"required":[],"additionalProperties":false})", "$.*",
       "ok"},
      {R"({"$ref":"#/definitions/node","definitions":{"node":{"type":"object",)"
       R"("properties":{"next":{"$ref":"#/definitions/node"},"leaf":{"type":"integer"}},"required":[],)"
       R"("additionalProperties":false}}})",
       R"({"$ref":"#/definitions/node","definitions":{"node":{"type":"object",)"
       R"("properties":{"next":{"$ref":"#/definitions/node"},"leaf":{"type":"number"}},"required":[],)"
       R"("additionalProperties":false}}})",
       "ok", "$.leaf"},
      {R"({"not":{"$ref":"#/definitions/leaf"},"definitions":{"leaf":{"type":"string"}}})",
       R"({"not":{"$ref":"#/definitions/leaf"},"definitions":{"leaf":{"type":"null"}}})", "$", "$"},
      {R"({"properties":{"a":{"$ref":"#/definitions/Page%3CT%3E"}},"definitions":{"Page<T>":{"type":"integer"}}})",
       R"({"properties":{"a":{"$ref":"#/definitions/Page%3CT%3E"}},"definitions":{"Page<T>":{"type":"number"}}})", "ok",
       "$.a"},
      {R"({"properties":{"a":{"$ref":"#addr"}},"definitions":{"A":{"type":"integer","$id":"#addr"}}})",
       R"({"properties":{"a":{"$ref":"#addr"}},"definitions":{"A":{"type":"number","$id":"#addr"}}})", "ok", "$.a"},
      {R"({"$id":"https://example.com/s/order.json","properties":{"a":{"$ref":"#addr"}},)"
       R"("definitions":{"A":{"type":"integer","$anchor":"addr"}}})",
       R"({"$id":"https://example.com/s/order.json","properties":{"a":{"$ref":"#addr"}},)"
       R"("definitions":{"A":{"type":"number","$anchor":"addr"}}})",
       "ok", "$.a"},
      {R"({"$id":"https://example.com/s/order.json",)"
       R"("properties":{"a":{"$ref":"https://example.com/s/order.json#/definitions/A"}},)"
       R"("definitions":{"A":{"type":"integer"}}})",
       R"({"$id":"https://example.com/s/order.json",)"
       R"("properties":{"a":{"$ref":"https://example.com/s/order.json#/definitions/A"}},)"
       R"("definitions":{"A":{"type":"number"}}})",
       "ok", "$.a"},
      {R"({"$id":"https://example.com/s/order.json","properties":{"a":{"$ref":"order.json#/definitions/A"}},)"
       R"("definitions":{"A":{"type":"integer"}}})",
       R"({"$id":"https://example.com/s/order.json","properties":{"a":{"$ref":"order.json#/definitions/A"}},)"
       R"("definitions":{"A":{"type":"number"}}})",
       "ok", "$.a"},
      {R"({"$id":"https://example.com/s/order.json","properties":{"a":{"$ref":"https://example.com/a.json"}},)"
       R"("definitions":{"A":{"type":"integer","$id":"../a.json"}}})",
       R"({"$id":"https://example.com/s/order.json","properties":{"a":{"$ref":"https://example.com/a.json"}},)"
       R"("definitions":{"A":{"type":"number","$id":"../a.json"}}})",
       "ok", "$.a"},
      {R"({"type":"object","oneOf":[{"properties":{"k":{"const":1}},"required":["k"],"description":"a"},)"
       R"({"properties":{"k":{"const":2}},"required":["k"],"description":"a"}]})",
       R"({"type":"object","oneOf":[{"properties":{"k":{"const":1}},"required":["k"],"description":"b"},)"
       R"({"properties":{"k":{"const":2}},"required":["k"],"description":"b"}]})",
       "ok", "ok"},
      {R"({"type":"object","anyOf":[{"properties":{"k":{"const":1}},"required":["k"]},)"
       R"({"properties":{"k":{"const":2}},"required":["k"]}]})",
       R"({"type":"object","anyOf":[{"properties":{"k":{"const":1}},"required":["k"]},)"
       R"({"properties":{"k":{"const":2}},"required":["k"]},{"properties":{"k":{"const":3}},"required":["k"]}]})",
       "ok", "$.k"},
      {R"({"type":"object","properties":{"title":{"type":"integer"}},"required":[],"additionalProperties":false})",
       R"({"type":"object","properties":{"title":{"type":"number"}},"required":[],"additionalProperties":false})", "ok",
       "$.title"},
      {R"({"const":{"title":1}})", R"({"const":{"title":2}})", "$", "$"},
      {"{}", R"({"dependentRequired":{"a":["b"]}})", "$", "ok"},
      {"{}",
       R"({"dependentSchemas":{"a":{"type":"object","properties":{},"required":[],"additionalProperties":false}}})",
       "$", "ok"},
      {"{}", R"({"unevaluatedProperties":false})", "$", "ok"},
      {"{}", R"({"unevaluatedItems":false})", "$", "ok"},
      {"{}", R"({"minContains":2})", "$", "ok"},
      {"{}", R"({"maxContains":2})", "$", "ok"},
      {R"({"unevaluatedProperties":false,"properties":{"a":{"type":"string"}}})", R"({"unevaluatedProperties":false})",
       "$", "$.a"},
      {"{}", R"({"prefixItems":[{"type":"string"}]})", "$[0]", "ok"},
      {R"({"prefixItems":[{"type":"string"}],"items":{"type":"null"}})", R"({"items":{"type":"null"}})", "$[0]",
       "$[0]"},
      {R"({"$schema":"http://json-schema.org/draft-07/schema#","items":[{"type":"string"}],)"
       R"("additionalItems":{"type":"null"}})",
       R"({"$schema":"https://json-schema.org/draft/2020-12/schema","prefixItems":[{"type":"string"}],)"
       R"("items":{"type":"null"}})",
       "ok", "ok"},
      {R"({"oneOf":[{"type":"integer"}]})", R"({"oneOf":[{"type":"integer"},{"type":"number"}]})", "$", "$"},
      {R"({"oneOf":[{"type":"integer"}]})", R"({"oneOf":[{"type":"integer"},{"type":"string"}]})", "ok", "$"},
      {R"({"oneOf":[{"$ref":"#/$defs/a"},{"$ref":"#/$defs/b"}],"$defs":{"a":{"type":"object",)"
       R"("properties":{"k":{"const":"a"}},"required":["k"]},"b":{"type":"object",)"
       R"("properties":{"k":{"const":"b"}},"required":["k"]}}})",
       R"({"oneOf":[{"$ref":"#/$defs/a"},{"$ref":"#/$defs/b"}],"$defs":{"a":{"type":"object",)"
       R"("properties":{"k":{"const":"a"},"added":{"type":"string"}},"required":["k"]},"b":{"type":"object",)"
       R"("properties":{"k":{"const":"b"}},"required":["k"]}}})",
       "$.added", "ok"},
      {R"({"propertyNames":{"enum":["a"]}})", R"({"propertyNames":{"enum":["a","b"]}})", "ok", "$"},
      {R"({"type":"object","oneOf":[{"properties":{"k":{"const":1}},"required":["k"]},)"
       R"({"properties":{"k":{"const":2}},"required":["k"]}]})",
       R"({"type":"object","oneOf":[{"properties":{"k":{"const":1}},"required":["k"]},)"
       R"({"properties":{"k":{"const":2}},"required":["k"]},{"properties":{"k":{"const":3}},"required":["k"]}]})",
       "ok", "$.k"},
      {R"({"oneOf":[{"type":"object","properties":{"a":{"type":"string"}},"required":["a"],)"
       R"("additionalProperties":false}]})",
       R"({"oneOf":[{"type":"object","properties":{"a":{"type":"string"}},"required":["a"],)"
       R"("additionalProperties":false},{"type":"object","properties":{"b":{"type":"string"}},"required":["b"],)"
       R"("additionalProperties":false}]})",
       "ok", "$.a"},
      {R"({"type":"number","maximum":0})",
       R"({"oneOf":[{"type":"number","maximum":0},{"type":"number","exclusiveMinimum":0}]})", "ok", "$"},
      {R"({"type":"number","maximum":0})", R"({"oneOf":[{"type":"number","maximum":0},{"type":"number","minimum":0}]})",
       "$", "$"},
      {R"({"maximum":9007199254740993})", R"({"maximum":9007199254740992})", "$", "ok"},
      {R"({"maximum":1000000000000000000000000000001})", R"({"maximum":1000000000000000000000000000000})", "$", "ok"},
      {R"({"const":1000000000000000000000000000001})", R"({"const":1000000000000000000000000000000})", "$", "$"},
      {R"({"multipleOf":9007199254740993})", R"({"multipleOf":2})", "$", "$"},
      {R"({"$schema":"http://json-schema.org/draft-07/schema#","const":1})",
       R"({"$schema":"http://json-schema.org/draft-04/schema#","const":1})", "ok", "$"},
      {R"({"$schema":"http://json-schema.org/draft-04/schema#","type":"integer"})",
       R"({"$schema":"http://json-schema.org/draft-07/schema#","type":"integer"})", "ok", "$"},
      {R"({"$schema":"http://json-schema.org/draft-04/schema#","maximum":1,"exclusiveMaximum":true})",
       R"({"$schema":"http://json-schema.org/draft-07/schema#","exclusiveMaximum":1})", "ok", "ok"},
      {R"({"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#/definitions/a","maxLength":3,)"
       R"("definitions":{"a":{"type":"string"}}})",
       R"({"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#/definitions/a","maxLength":2,)"
       R"("definitions":{"a":{"type":"string"}}})",
       "ok", "ok"},
      {R"({"$schema":"https://json-schema.org/draft/2020-12/schema","$ref":"#/definitions/a","maxLength":3,)"
       R"("definitions":{"a":{"type":"string"}}})",
       R"({"$schema":"https://json-schema.org/draft/2020-12/schema","$ref":"#/definitions/a","maxLength":2,)"
       R"("definitions":{"a":{"type":"string"}}})",
       "$", "ok"},
      {R"({"$ref":"#/definitions/a","maxLength":3,"definitions":{"a":{"type":"string"}}})",
       R"({"$ref":"#/definitions/a","maxLength":2,"definitions":{"a":{"type":"string"}}})", "$", "ok"},
      {R"({"$schema":"https://json-schema.org/draft/2020-12/schema","items":{"$dynamicRef":"#a"},)"
       R"("$defs":{"a":{"$dynamicAnchor":"a","type":"integer"}}})",
       R"({"$schema":"https://json-schema.org/draft/2020-12/schema","items":{"$dynamicRef":"#a"},)"
       R"("$defs":{"a":{"$dynamicAnchor":"a","type":"number"}}})",
       "ok", "$[]"},
      {R"({"enum":["é"]})", R"({"type":"string","pattern":"^\\p{L}{1,64}$"})", "ok", "$"},
      {R"({"type":"object","properties":{"p":{"anyOf":[{"type":"object","properties":{"x":{"$ref":"#/$defs/A"}},)"
       R"("required":[],"additionalProperties":false}]},"q":{"$ref":"#/$defs/B"}},"required":[],)"
       R"("additionalProperties":false,"$defs":{"A":{"type":"object","properties":{"b":{"$ref":"#/$defs/B"},)"
       R"("leaf":{"type":"number"}},"required":[],"additionalProperties":false},"B":{"type":"object",)"
       R"("properties":{"a":{"$ref":"#/$defs/A"}},"required":[],"additionalProperties":false}}})",
       R"({"type":"object","properties":{"p":{"anyOf":[{"type":"object","properties":{"x":{"$ref":"#/$defs/A"}},)"
       R"("required":[],"additionalProperties":false},{"type":"object"}]},"q":{"$ref":"#/$defs/B"}},"required":[],)"
       R"("additionalProperties":false,"$defs":{"A":{"type":"object","properties":{"b":{"$ref":"#/$defs/B"},)"
       R"("leaf":{"type":"integer"}},"required":[],"additionalProperties":false},"B":{"type":"object",)"
       R"("properties":{"a":{"$ref":"#/$defs/A"}},"required":[],"additionalProperties":false}}})",
       "$.q.a.leaf", "$.p.x"},
      {R"({"type":"number","multipleOf":1e-10})", R"({"type":"number","multipleOf":1})", "$", "ok"},
      {R"({"type":"number","multipleOf":0.3})", R"({"type":"number","multipleOf":0.1})", "ok", "$"},
      {R"({"enum":[1,2]})", R"({"enum":[1.0,2.0,3.5]})", "ok", "$"},
      {TaggedUnion(60), TaggedUnion(61), "ok", "$.k"},
  };
  for (const Change& change : changes) Check("JSON", change);
}

TEST(CompatibilityTest, AChangeThatCannotBeJudgedFailsAndSaysSo) {
  const struct {
    std::string before, after, cause;
  } changes[] = {
      {R"({"oneOf":[{"type":"integer"}]})", R"({"oneOf":[{"type":"integer"},{"type":"number"}]})",
       "whether a value meets both branch 0 and branch 1"},
      {R"({"$schema":"https://json-schema.org/draft/2020-12/schema","items":{"$dynamicRef":"#a"},)"
       R"("$defs":{"a":{"$dynamicAnchor":"a","type":"integer","$id":"https://example.com/s/order.json"}}})",
       R"({"$schema":"https://json-schema.org/draft/2020-12/schema","items":{"$dynamicRef":"#a"},)"
       R"("$defs":{"a":{"$dynamicAnchor":"a","type":"number","$id":"https://example.com/s/order.json"}}})",
       "a $dynamicRef or $recursiveRef in a document with an inner"},
      {R"({"$ref":"tree.json","$dynamicAnchor":"node"})", R"({"$ref":"tree.json","$dynamicAnchor":"leaf"})",
       "a $dynamicAnchor or $recursiveAnchor that another document may use"},
      {R"({"$id":"https://example.com/s/order.json","items":{"$ref":"line.json"}})",
       R"({"$id":"https://example.com/t/order.json","items":{"$ref":"line.json"}})", "a change in or around $ref"},
      {R"({"type":"string"})", R"({"allOf":[{"$ref":"#"}]})", "a schema that applies itself"},
      {R"({"type":"string"})",
       R"({"$schema":"http://json-schema.org/draft-07/schema#",)"
       R"("items":{"$schema":"http://json-schema.org/draft-04/schema#","$ref":"#"}})",
       "references among several drafts"},
      {R"({"type":"string"})", R"({"$schema":"http://json-schema.org/draft-03/schema#","disallow":"string"})",
       "draft 3"},
      {R"({"type":"string"})", R"({"prefixItems":1})", "a malformed prefixItems"},
      {R"({"enum":["\u00a0"]})", R"({"pattern":"^\\S$"})", R"(the pattern ^\S$)"},
      {R"({"pattern":"^a"})", R"({"pattern":"^b"})", "a new or changed pattern"},
      {R"({"maximum":1)" + std::string(499, '0') + "1}", R"({"maximum":1)" + std::string(500, '0') + "}",
       "a number with over 400 digits"},
  };
  for (const auto& [before, after, cause] : changes)
    EXPECT_THAT(Reading("JSON", after, before), ::testing::HasSubstr("gluepot cannot judge " + cause)) << after;
}

}  // namespace
}  // namespace gluepot::schemas
