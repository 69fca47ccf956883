#pragma once

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace gluepot::storage {

// A data folder, held for this process alone. It has RocksDB in `store/` and the format version in `gluepot-format`.
// That file stays empty until the store exists, which tells a creation that was cut short from a store that is lost.
class DataFolder {
 public:
  // Creates the folder if need be. Changes nothing in one that it refuses.
  static absl::StatusOr<std::unique_ptr<DataFolder>> Claim(const std::filesystem::path& path);
  DataFolder(const DataFolder&) = delete;
  ~DataFolder();

  std::filesystem::path store_path() const { return path_ / "store"; }
  bool is_new() const { return is_new_; }

  // Call once the store exists.
  absl::Status MarkCreated();

  // The error for a folder that cannot be used.
  absl::Status Refusal(absl::string_view cause) const;

 private:
  explicit DataFolder(std::filesystem::path path) : path_(std::move(path)) {}
  absl::Status LockMarker();
  absl::Status CheckFormat();

  std::filesystem::path path_;
  int marker_ = -1;
  bool is_new_ = false;
};

}  // namespace gluepot::storage
