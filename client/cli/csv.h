// Comma-separated values, as RFC 4180 has them.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gluepot::cli {

using CsvRow = std::vector<std::string>;

// Without the line end. A cell that a spreadsheet would run as a formula gets an apostrophe in front.
std::string FormatCsvRow(const CsvRow& cells);

// Cells end at commas, semicolons or tabs, whichever comes first. Takes either line end, and passes over blank lines.
absl::StatusOr<std::vector<CsvRow>> ParseCsv(absl::string_view text);

}  // namespace gluepot::cli
