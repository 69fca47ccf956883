// A file's text goes in, and out come its format and its columns.

#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "server/formats/file_format.h"
#include "tests/formats/file_in_memory.h"

namespace gluepot::formats {
namespace {

std::string Describe(const std::string& text) {
  const FileInMemory store(text);
  Source source(store, "s3://b/f", store.size());
  const absl::StatusOr<FileSummary> summary = SummarizeFile(source);
  if (!summary.ok()) return std::string(summary.status().message());
  std::string description = summary->encoding.format->classification;
  for (const FileColumn& column : summary->columns)
    absl::StrAppend(&description, " ", column.name, ":", types::Spell(column.type));
  return description;
}

TEST(ColumnTypesTest, ReadsCsvAsPeopleSaveIt) {
  for (const char* text : {
           "id,Name,price,paid\n1,Åsa,1.5,TRUE\n2,b,2,false\n",
           "\uFEFFid,Name,price,paid\r\n1,Åsa,1.5,TRUE\r\n2,b,2,false\r\n",
           "id,Name,price,paid\r1,Åsa,1.5,TRUE\r2,b,2,false\r",
           "id,Name,price,paid\n1,Åsa,1.5,TRUE\n2,b,2,false",
           "id,Name,price,paid\n\n1,Åsa,1.5,TRUE\n\n2,b,2,false\n\n",
           "id,Name,price,paid\n1,Åsa,1.5,TRUE\n2,b,2,false\n,,,\n",
           "id,Name,price,paid\n1,\xc5sa,1.5,TRUE\n2,b,2,false\n",  // Windows-1252.
           "id,Name,price,paid\n1,\"a,\n\"\"b\"\"\",1.5,TRUE\n2,b,2,false\n",
           "id|Name|price|paid\n1|Åsa|1.5|TRUE\n2|b|2|false\n",
           "id;Name;price;paid\n1;Åsa;1.5;TRUE\n2;b;2;false\n",
           "id\tName\tprice\tpaid\n1\tÅsa\t1.5\tTRUE\n2\tb\t2\tfalse\n",
           "id\001Name\001price\001paid\n1\001Åsa\0011.5\001TRUE\n2\001b\0012\001false\n",
       })
    EXPECT_EQ(Describe(text), "csv id:bigint Name:string price:double paid:boolean") << text;
}

TEST(ColumnTypesTest, InfersATypeFromAllValues) {
  const std::pair<const char*, const char*> cases[] = {
      {"1,a\n2,b\n", "csv col0:bigint col1:string"},
      {"day,n,none\n2026-07-10,99999999999,\n", "csv day:string n:bigint none:void"},
      {"a,b\n1,true\n,1\n", "csv a:bigint b:string"},
      {R"({"a":1,"b":1099511627776,"c":true})", "json a:int b:bigint c:boolean"},
      {R"({"a":1} {"a":1.5})", "json a:double"},
      {R"({"a":1} {"a":"x"})", "json a:string"},
      {R"({"a":null,"b":[]})", "json a:void b:array<void>"},
      {R"({"a":[]} {"a":[{"sku":"x"}]})", "json a:array<struct<sku:string>>"},
      {R"({"at":{"X":1}} {"at":{"y":true}})", "json at:struct<X:int,y:boolean>"},
      {R"([{"a":1},{"a":2}])", "json array:array<struct<a:int>>"},
  };
  for (const auto& [text, description] : cases) EXPECT_EQ(Describe(text), description) << text;
}

}  // namespace
}  // namespace gluepot::formats
