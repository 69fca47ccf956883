#include "client/cli/csv.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

namespace gluepot::cli {
namespace {

bool LooksLikeFormula(absl::string_view cell) {
  cell = absl::StripLeadingAsciiWhitespace(cell);
  if (absl::ConsumePrefix(&cell, "-")) return cell.find_first_not_of("0123456789.") != absl::string_view::npos;
  return !cell.empty() && absl::StrContains("=+@", cell.front());
}

void AppendCell(std::string* line, const std::string& cell) {
  const std::string text = absl::StrCat(LooksLikeFormula(cell) ? "'" : "", cell);
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return absl::StrAppend(line, text);
  absl::StrAppend(line, "\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

}  // namespace

std::string FormatCsvRow(const CsvRow& cells) { return absl::StrJoin(cells, ",", AppendCell); }

absl::StatusOr<std::vector<CsvRow>> ParseCsv(absl::string_view text) {
  std::vector<CsvRow> rows = {{""}};
  const size_t first_separator = text.find_first_of(",;\t");
  const char separator = first_separator == absl::string_view::npos ? ',' : text[first_separator];
  bool quoted = false;
  while (!text.empty()) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == '"' && !(quoted && absl::ConsumePrefix(&text, "\""))) {
      quoted = !quoted;
    } else if (!quoted && next == separator) {
      rows.back().emplace_back();
    } else if (!quoted && (next == '\n' || next == '\r')) {
      rows.push_back({""});
    } else {
      rows.back().back() += next;
    }
  }
  if (quoted) return absl::InvalidArgumentError("a double quote is never closed");
  std::erase_if(rows, [](const CsvRow& row) {
    return std::ranges::all_of(row, [](const std::string& cell) { return absl::StripAsciiWhitespace(cell).empty(); });
  });
  return rows;
}

}  // namespace gluepot::cli
