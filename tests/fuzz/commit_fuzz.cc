// Iceberg's metadata. The input is tried as the body of a create, as a metadata file, and as the updates of a commit to
// a table of each format.

#include <cstdint>

#include "server/iceberg/columns.h"
#include "server/iceberg/glue_spelling.h"
#include "server/iceberg/metadata.h"
#include "tests/fuzz/require.h"

namespace gluepot::fuzz {
namespace {

using iceberg::Value;

// Whatever is accepted can be read back, shown and committed to.
void RequireUsable(const Value& metadata) {
  REQUIRE(iceberg::Catching([&] {
            Value again = iceberg::ReadMetadata(iceberg::Print(metadata));
            iceberg::ColumnsOf(again.get_object());
            iceberg::Summarize(again.get_object());
          }).ok());
}

void TryCommit(Value& metadata, const std::string& body) {
  bool has_changed = false;
  const absl::Status status = iceberg::Catching(
      [&] { has_changed = iceberg::Commit(metadata.get_object(), iceberg::Parse(body, "It"), {1, "f"}); });
  if (!status.ok()) return RequireRefusal(status);
  if (has_changed) RequireUsable(metadata);
}

Value TableInFormat(int format) {
  const std::string body =
      absl::StrCat(R"({"location":"s3://b/t","schema":{"fields":[{"id":1,"name":"a","type":"date","required":true}]},)",
                   R"("properties":{"format-version":")", format, R"("}})");
  Value metadata = iceberg::NewMetadata(iceberg::Parse(body, "It"), "u", 0);
  TryCommit(metadata, R"({"updates":[{"action":"add-snapshot","snapshot":{"snapshot-id":1,"sequence-number":1,
      "timestamp-ms":1,"manifest-list":"m","first-row-id":0,"added-rows":1}},
      {"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":1}]})");
  return metadata;
}

}  // namespace
}  // namespace gluepot::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace iceberg = gluepot::iceberg;
  static const iceberg::Value tables[] = {gluepot::fuzz::TableInFormat(1), gluepot::fuzz::TableInFormat(2),
                                          gluepot::fuzz::TableInFormat(3)};
  const std::string input(reinterpret_cast<const char*>(data), size);
  iceberg::Catching([&] {
    gluepot::fuzz::RequireUsable(iceberg::NewMetadata(iceberg::Parse(input, "It"), "u", 0));
  }).IgnoreError();
  iceberg::Catching([&] { iceberg::Summarize(iceberg::ReadMetadata(input).get_object()); }).IgnoreError();
  for (iceberg::Value metadata : tables)
    gluepot::fuzz::TryCommit(metadata, absl::StrCat(R"({"updates":[{"action":)", input, "}]}"));
  return 0;
}
