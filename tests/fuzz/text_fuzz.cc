// The judges of text that is not JSON. The input is the file, and its first line is also tried as each setting.

#include <cstdint>
#include <string>

#include "server/serdes/text/judges.h"
#include "tests/fuzz/require.h"
#include "tests/serdes/text_table.h"

namespace gluepot::fuzz {
namespace {

constexpr const char* kColumnsToTry[] = {
    "a:string",
    "a:tinyint,b:varchar(3),c:double,d:decimal(5,2)",
    "a:boolean,b:date,c:timestamp,d:float",
    "a:array<binary>,b:map<int,struct<x:string,y:array<bigint>>>",
};

constexpr const char* kSettingsToTry[] = {
    "field.delim", "escape.delim",      "serialization.null.format", "separatorChar",          "quoteChar",
    "escapeChar",  "timestamp.formats", "skip.header.line.count",    "skip.footer.line.count", "input.regex"};

void TryAsText(absl::string_view bytes, const serdes::ReadAs& read_as) {
  const formats::FileInMemory store{std::string(bytes)};
  for (const serdes::Judge judge : {serdes::JudgeLazySimple, serdes::JudgeOpenCsv, serdes::JudgeRegex}) {
    formats::Source source(store, "s3://b/f", store.size());
    const absl::StatusOr<serdes::Judgement> judgement = judge(source, read_as);
    REQUIRE(judgement.ok() && IsUtf8(judgement->unjudged));
    for (const serdes::Misreading& each : judgement->misreadings) {
      REQUIRE(each.line >= 0 && each.line <= std::ssize(bytes));
      REQUIRE(IsUtf8(each.problem) && IsUtf8(each.cure) && !each.cure.empty());
    }
  }
}

}  // namespace
}  // namespace gluepot::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace fuzz = gluepot::fuzz;
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string first_line(input.substr(0, input.find('\n')));
  for (const char* columns : fuzz::kColumnsToTry) {
    const gluepot::serdes::ReadAs table = gluepot::serdes::TextTable(
        "", columns, {{"field.delim", ","}, {"collection.delim", "|"}, {"input.regex", "(.*),(.*),(.*),(.+)?"}});
    fuzz::TryAsText(input, table);
    if (!gluepot::IsUtf8(first_line)) continue;
    for (const char* setting : fuzz::kSettingsToTry) {
      gluepot::serdes::ReadAs changed = table;
      changed.settings[setting] = first_line;
      fuzz::TryAsText(input, changed);
    }
  }
  return 0;
}
