#include "server/lake/explain/scanned_bytes.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "server/files/location.h"
#include "server/formats/file_format.h"
#include "server/lake/read_as.h"

namespace gluepot::lake {
namespace {

constexpr int kMaxPathsListed = 100'000;

// Empty if the columns of the table's files can be told by name.
std::string WhyFilesCountWhole(const v1::Table& table, const formats::FileFormat& format) {
  if (format.IsReadByPosition(SettingsOf(table, table.storage_descriptor()))) {
    return absl::StrCat("Whole files are counted, since the table takes ", format.name, "'s columns by position.");
  }
  return table.storage_descriptor().columns().empty() ? "Whole files are counted, since the table lists no columns."
                                                      : "";
}

class FileCounter {
 public:
  FileCounter(const files::ObjectStore& store, const v1::Table& table, const v1::TableScan& scan)
      : store_(store), table_(table), columns_(scan.columns().begin(), scan.columns().end()) {}

  // Engines read a partition in its own format.
  void Note(const v1::Partition& partition) {
    const v1::StorageDescriptor& own = partition.storage_descriptor();
    if (own.input_format().empty() || own.input_format() == table_.storage_descriptor().input_format()) return;
    other_formats_[files::AsFolder(own.location())] = own.input_format();
  }

  absl::Status Add(const std::string& folder, const files::Object& file, bool lists_path) {
    found_.mutable_files()->set_files(found_.files().files() + 1);
    found_.mutable_files()->set_bytes(found_.files().bytes() + file.size);
    ASSIGN_OR_RETURN(const int64_t bytes, BytesRead(folder, file));
    found_.set_data_scanned_in_bytes(found_.data_scanned_in_bytes() + bytes);
    if (!lists_path) return absl::OkStatus();
    if (found_.paths_size() == kMaxPathsListed) {
      return absl::OutOfRangeError(absl::StrCat("They are over ", kMaxPathsListed,
                                                ", which is too many to list. `gluepot manifest` lists any number."));
    }
    ASSIGN_OR_RETURN(*found_.add_paths(), PathOfFile(store_, folder + file.name));
    return absl::OkStatus();
  }

  void Report(v1::TableScan& scan) {
    std::sort(found_.mutable_paths()->begin(), found_.mutable_paths()->end());
    scan.MergeFrom(found_);
    scan.mutable_files()->set_files(found_.files().files());
    scan.mutable_files()->set_bytes(found_.files().bytes());
    scan.set_data_scanned_in_bytes(found_.data_scanned_in_bytes());
    scan.mutable_upper_bound_reasons()->Add(reasons_.begin(), reasons_.end());
  }

 private:
  absl::StatusOr<int64_t> BytesRead(const std::string& folder, const files::Object& file) {
    const auto other = other_formats_.find(folder);
    const formats::FileFormat* format = formats::BinaryFormatReadBy(
        other != other_formats_.end() ? other->second : table_.storage_descriptor().input_format());
    if (format == nullptr || !format->is_columnar) return file.size;
    if (format->bytes_of_columns == nullptr) {
      reasons_.insert(
          absl::StrCat("Whole ", format->name, " files are counted, of which Athena reads only some columns."));
      return file.size;
    }
    if (file.size == 0) return 0;
    const auto [why_whole, is_new] = why_whole_.try_emplace(format);
    if (is_new) why_whole->second = WhyFilesCountWhole(table_, *format);
    if (!why_whole->second.empty()) {
      reasons_.insert(why_whole->second);
      return file.size;
    }
    if (columns_.empty()) return 0;
    formats::Source source(store_, folder + file.name, file.size);
    absl::StatusOr<int64_t> bytes = format->bytes_of_columns(source, columns_);
    if (bytes.ok() || absl::IsCancelled(bytes.status())) return bytes;
    if (found_.warnings().empty())
      found_.add_warnings(absl::StrCat(bytes.status().message(), " Such files are counted whole."));
    return file.size;
  }

  const files::ObjectStore& store_;
  const v1::Table& table_;
  const std::set<std::string> columns_;
  absl::flat_hash_map<const formats::FileFormat*, std::string> why_whole_;
  absl::flat_hash_map<std::string, std::string> other_formats_;  // By folder.
  std::set<std::string> reasons_;
  v1::TableScan found_;
};

}  // namespace

absl::Status MeasureScan(const catalog::Call& call, const Lake& lake, const catalog::TableView& view,
                         const PartitionChoice& choice, PartitionTest keeps, bool lists_paths, v1::TableScan& scan) {
  int64_t partitions = 0;
  const auto store = StoreForFilesOf(call, lake, view);
  absl::Status counted = store.status();
  if (store.ok()) {
    FileCounter counter(**store, view.definition, scan);
    const auto note = [&](const v1::Partition& partition) {
      if (!keeps(partition)) return false;
      counter.Note(partition);
      ++partitions;
      return true;
    };
    counted = WalkChosenFiles(
        call, **store, view, choice, note,
        [&](const std::string& folder, const files::Object& file) { return counter.Add(folder, file, lists_paths); });
    if (counted.ok()) counter.Report(scan);
  }
  if (absl::IsOutOfRange(counted))
    return GlueError({kInvalidInput.name, counted.code()}, absl::StrCat("Cannot list the files. ", counted.message()));
  if (!counted.ok()) {
    partitions = 0;
    const auto count = [&](const v1::Partition& partition, absl::string_view) -> Pause {
      partitions += static_cast<int>(keeps(partition));
      return std::nullopt;
    };
    RETURN_IF_ERROR(WalkPartitions(call, view, choice, "", "", count).status());
    scan.add_warnings(absl::StrCat("The files are not counted. ", counted.message()));
  }
  if (!view.definition.partition_keys().empty()) scan.set_partitions(partitions);
  return absl::OkStatus();
}

}  // namespace gluepot::lake
