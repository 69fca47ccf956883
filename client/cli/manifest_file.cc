#include "client/cli/manifest_file.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "client/cli/command.h"
#include "client/cli/csv.h"
#include "client/cli/json_input.h"
#include "proto/fixture_files/text_file.h"
#include "proto/support/iso_time.h"
#include "proto/support/printable.h"

namespace gluepot::cli {
namespace {

using Manifest = v1::ListDataFilesResponse;

constexpr std::array<const char*, 4> kColumns = {"path", "size", "etag", "modified"};
constexpr size_t kMaxManifestBytes = size_t{1} << 30;

void PrintRow(const CsvRow& cells) {
  static const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  const std::string line = FormatCsvRow(cells);
  absl::PrintF("%s\n", is_terminal ? Printable(line) : line);  // A program needs each path exactly.
}

absl::StatusOr<Manifest> FromCsv(absl::string_view text) {
  ASSIGN_OR_RETURN(const std::vector<CsvRow> rows, ParseCsv(text));
  if (rows.empty()) return absl::InvalidArgumentError("it is empty");
  const CsvRow& header = rows.front();
  std::array<size_t, kColumns.size()> at{};
  for (size_t i = 0; i < kColumns.size(); ++i) {
    const auto is_it = [&](const std::string& name) {
      return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(name), kColumns[i]);
    };
    at[i] = std::ranges::find_if(header, is_it) - header.begin();
    if (at[i] == header.size()) {
      return absl::InvalidArgumentError(absl::StrCat("its first line has no column ", kColumns[i]));
    }
  }
  Manifest manifest;
  for (size_t number = 1; number < rows.size(); ++number) {
    const CsvRow& row = rows[number];
    int64_t size = 0;
    if (row.size() != header.size() || !absl::SimpleAtoi(row[at[1]], &size)) {
      return absl::InvalidArgumentError(
          absl::StrCat("file ", number, " needs ", header.size(), " cells, and a whole number as its size"));
    }
    v1::DataFile& file = *manifest.add_files();
    file.set_path(row[at[0]]);
    file.set_size(size);
    file.set_etag(std::string(absl::StripAsciiWhitespace(row[at[2]])));
    file.set_modified(row[at[3]]);
  }
  return manifest;
}

absl::StatusOr<Manifest> FromJson(const std::string& text) {
  ASSIGN_OR_RETURN(const std::string wire, EncodeRequest(*Manifest::descriptor(), text));
  Manifest manifest;
  if (!manifest.ParseFromString(wire)) return absl::InvalidArgumentError("it is too large");
  return manifest;
}

absl::StatusOr<Manifest> Parse(const std::string& text) {
  ASSIGN_OR_RETURN(Manifest manifest,
                   absl::StartsWith(absl::StripLeadingAsciiWhitespace(text), "{") ? FromJson(text) : FromCsv(text));
  for (const v1::DataFile& file : manifest.files()) {
    if (!file.has_size()) return absl::InvalidArgumentError(absl::StrCat("'", file.path(), "' has no Size"));
    if (!ModifiedTime(file)) {
      return absl::InvalidArgumentError(absl::StrCat("the time of '", file.path(), "' is '", file.modified(),
                                                     "', which is not like 2026-07-10T09:00:00.25Z"));
    }
  }
  return manifest;
}

}  // namespace

void PrintManifestAsCsv(const Manifest& manifest) {
  CsvRow header(kColumns.begin(), kColumns.end());
  header.insert(header.end(), manifest.keys().begin(), manifest.keys().end());
  PrintRow(header);
  for (const v1::DataFile& file : manifest.files()) {
    CsvRow row = {file.path(), absl::StrCat(file.size()), file.etag(), file.modified()};
    row.insert(row.end(), file.values().begin(), file.values().end());
    row.resize(header.size());  // A key may be newer than the partition.
    PrintRow(row);
  }
}

std::optional<absl::Time> ModifiedTime(const v1::DataFile& file) {
  return ParseIsoTime(file.modified(), kManifestTime);
}

absl::StatusOr<Manifest> ReadManifest(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, codec::ReadTextFile(path, kMaxManifestBytes));
  absl::StatusOr<Manifest> manifest = Parse(text);
  if (manifest.ok()) return manifest;
  return GlueError(kCommandFailed, absl::StrCat(path, " is not a manifest: ", manifest.status().message()),
                   "Give a file as gluepot manifest wrote it, in CSV or JSON.");
}

}  // namespace gluepot::cli
