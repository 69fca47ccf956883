// The values that a field of each type may have as its default.

#include <gmock/gmock.h>

#include "absl/strings/substitute.h"
#include "tests/iceberg/printing.h"

namespace gluepot::iceberg {
namespace {

using ::testing::StartsWith;

std::string AddField(const std::string& type, const std::string& value) {
  const std::string field =
      absl::Substitute(R"({"id":1,"name":"id","required":false,"type":$0,"write-default":$1})", type, value);
  return Outcome([&] {
    Value table = NewTable(3);
    CommitText(table, absl::Substitute(R"({"action":"add-schema","schema":{"type":"struct","fields":[$0]}})", field));
    return "ok";
  });
}

TEST(DefaultsTest, KnowsTheEdgesOfEachType) {
  const struct {
    std::string type;
    std::vector<std::string> sound, unsound;
  } cases[] = {
      {R"("boolean")", {"false"}, {"0", R"("true")"}},
      {R"("int")", {"-2147483648"}, {"2147483648", "1.0", R"("1")"}},
      {R"("long")", {"9223372036854775807"}, {"9223372036854775808", "1000.0"}},
      {R"("float")", {"3.4028235e+38", "1"}, {"3.5e+38", R"("1.5")"}},
      {R"("double")", {"5e-324", "1000000000000000000000000000000"}, {"1" + std::string(309, '0'), R"("NaN")"}},
      {R"json("decimal(4, 2)")json",
       {R"("-99.99")", R"("0.00")", R"("1E-2")"},
       {R"("100.00")", R"("1.5")", R"("1.500")", R"("1.2.3")", R"(".")", R"("NaN")", "1.25"}},
      {R"("date")",
       {R"("2024-02-29")", R"("0001-01-01")"},
       {R"("2026-13-45")", R"("2026-02-29")", R"("0000-01-01")", "1"}},
      {R"("time")",
       {R"("23:59:59.999999")", R"("09:30")"},
       {R"("24:00:00")", R"("09:30:60")", R"("09:30:00.1234567")"}},
      {R"("timestamp")", {R"("2026-07-10T09:30:00")"}, {R"("2026-07-10T09:30")", R"("2026-07-10T09:30:00+00:00")"}},
      {R"("timestamptz")",
       {},
       {R"("2026-07-10T09:30:00")", R"("2026-07-10T09:30:00Z")", R"("2026-07-10T09:30:00+01:00")"}},
      {R"("timestamp_ns")",
       {R"("2262-04-11T23:47:16.854775807")"},
       {R"("2262-04-11T23:47:16.854775808")", R"("1600-01-01T00:00:00")"}},
      {R"("string")", {R"("")"}, {"1.5", "18446744073709551616", "true"}},
      {R"("uuid")", {}, {R"("------------------------------------")"}},
      {R"("fixed[2]")", {R"("0aFF")"}, {R"("0a")", R"("0aff00")"}},
      {R"("binary")", {R"("")"}, {R"("abc")", "0.5"}},
      {R"("unknown")", {"null"}, {R"json("POINT (1 2)")json"}},
      {R"("variant")", {"null"}, {R"json("POINT (1 2)")json"}},
      {R"("geometry")", {"null"}, {R"json("POINT (1 2)")json"}},
      {R"("geography")", {"null"}, {R"json("POINT (1 2)")json"}},
      {R"({"type":"list","element-id":2,"element":"int","element-required":true})", {"null"}, {"[]", "{}"}},
      {R"({"type":"map","key-id":2,"key":"int","value-id":3,"value":"int","value-required":true})",
       {"null"},
       {"[]", "{}"}},
      {R"({"type":"struct","fields":[{"id":2,"name":"id","type":"long","required":false}]})", {"null"}, {"[]", "{}"}},
  };
  for (const auto& [type, sound, unsound] : cases) {
    SCOPED_TRACE(type);
    for (const std::string& value : sound) EXPECT_EQ(AddField(type, value), "ok") << value;
    for (const std::string& value : unsound) {
      EXPECT_THAT(AddField(type, value), StartsWith("InvalidInput: The write-default of id is no value of its type"))
          << value;
    }
  }
}

}  // namespace
}  // namespace gluepot::iceberg
