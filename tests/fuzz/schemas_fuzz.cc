// The Schema Registry's formats. The input is two definitions with a form feed between them, tried in each format.

#include <cstdint>

#include "absl/strings/str_split.h"
#include "server/schemas/diff.h"
#include "tests/fuzz/require.h"

namespace gluepot::fuzz {
namespace {

void CheckDefinitions(const char* format, absl::string_view first_text, absl::string_view second_text) {
  const auto first = schemas::Schema::Read(format, first_text);
  if (!first.ok()) return REQUIRE(!first.status().message().empty() && IsUtf8(first.status().message()));
  const schemas::Schema& schema = **first;
  REQUIRE(!schema.ObstacleToReading(schema).value_or(std::nullopt));
  REQUIRE(schemas::Diff(schema, schema).value_or("[]") == "[]");
  for (const schemas::Column& column : schema.Columns().value_or(std::vector<schemas::Column>())) {
    const std::string spelled = types::Spell(column.type);
    REQUIRE(IsUtf8(spelled));
    REQUIRE(types::DepthOf(column.type) > types::kMaxTypeDepth || types::ParseColumnType(spelled) == column.type);
  }
  const auto second = schemas::Schema::Read(format, second_text);
  if (!second.ok()) return;
  REQUIRE(IsUtf8(schema.ObstacleToReading(**second).value_or(std::nullopt).value_or("")));
  REQUIRE(IsUtf8(schemas::Diff(schema, **second).value_or("")));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  if (!IsUtf8(input)) return -1;
  const std::pair<absl::string_view, absl::string_view> texts = absl::StrSplit(input, '\f');
  for (const char* format : {"AVRO", "JSON", "PROTOBUF"}) CheckDefinitions(format, texts.first, texts.second);
  return 0;
}

}  // namespace gluepot::fuzz
