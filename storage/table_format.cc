#include "storage/table_format.h"

#include <rocksdb/sst_file_reader.h>
#include <rocksdb/version.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "storage/data_folder.h"

namespace gluepot::storage {
namespace {

// A table file ends in a footer, which has its format in four bytes, lowest first.
constexpr int kFooterBytes = 53;
constexpr size_t kFormatOffset = 41;
// From format 6 on, this follows the footer's first byte. Damage to the number alone thus makes no file look newer.
constexpr absl::string_view kMarkOfLaterFormats("\x3e\x00\x7a\x00", 4);

std::optional<uint32_t> LaterFormatOf(const std::filesystem::path& table) {
  std::ifstream file(table, std::ios::binary);
  std::string footer(kFooterBytes, '\0');
  if (!file.seekg(-kFooterBytes, std::ios::end).read(footer.data(), kFooterBytes)) return std::nullopt;
  if (footer.substr(1, kMarkOfLaterFormats.size()) != kMarkOfLaterFormats) return std::nullopt;
  uint32_t format = 0;
  for (size_t i = 0; i < sizeof format; ++i) {
    format |= uint32_t{static_cast<uint8_t>(footer[kFormatOffset + i])} << (8 * i);
  }
  return format > kTableFormat ? std::optional(format) : std::nullopt;
}

bool IsInUnknownFormat(const std::filesystem::path& table) {
  rocksdb::SstFileReader reader{rocksdb::Options()};
  return absl::StrContains(reader.Open(table).ToString(), "unsupported format_version");
}

}  // namespace

absl::Status RefuseNewerTables(const DataFolder& folder) {
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder.store_path(), error), end; file != end; file.increment(error)) {
    if (file->path().extension() != ".sst") continue;
    const std::optional<uint32_t> format = LaterFormatOf(file->path());
    if (!format || !IsInUnknownFormat(file->path())) continue;
    return folder.Refusal(absl::StrCat("a newer RocksDB wrote store/", file->path().filename().string(),
                                       " in table format ", *format, ", which this build's RocksDB ", ROCKSDB_MAJOR,
                                       ".", ROCKSDB_MINOR, " does not read; use the build that wrote it"));
  }
  return absl::OkStatus();
}

}  // namespace gluepot::storage
