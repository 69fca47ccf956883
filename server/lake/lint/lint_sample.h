// The check of LintTable that has the judges of serdes/ read data files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "gluepot/v1/lint.pb.h"
#include "gluepot/v1/table.pb.h"
#include "server/files/object_store.h"
#include "server/lake/lint/lint_checks.h"

namespace gluepot::lake {

// Takes every folder or, if there are many, a random sample that is the same each time, with one more folder for each
// SerDe, settings and columns. It opens a random sample of the files in each, again always the same.
class FileSample {
 public:
  explicit FileSample(const v1::Table& table) : table_(table) {}

  void Add(const std::string& location, const v1::StorageDescriptor& storage);
  // Fails if a folder cannot be listed or a file cannot be opened. What was found until then is reported.
  absl::Status Report(const files::ObjectStore& store, v1::LintTableResponse& report) const;

 private:
  struct Folder {
    std::string location;
    v1::StorageDescriptor storage;
  };

  absl::Status JudgeFolder(const files::ObjectStore& store, const Folder& folder, size_t most_files,
                           MisreadMembers& misread, Offenders& files_as_locations, v1::LintTableResponse& report) const;
  void NoteTextLengths(const std::vector<Folder>& folders, v1::LintTableResponse& report) const;

  const v1::Table& table_;
  absl::flat_hash_set<size_t> storage_hashes_;
  std::vector<Folder> first_of_each_storage_;
  std::vector<Folder> others_;
  uint64_t others_added_ = 0;
};

}  // namespace gluepot::lake
