#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "storage/key_layout.h"

namespace rocksdb {
class WriteBatch;
}

namespace gluepot::storage {

class Engine;
class View;

struct DroppedRange {
  Family family;
  std::string prefix;
};

// Changes that Store::Write applies together, in order.
class Batch {
 public:
  Batch(Batch&& other) noexcept;
  ~Batch();

  void Put(Family family, absl::string_view key, absl::string_view value);
  void Delete(Family family, absl::string_view key);

  // Deletes every key under `prefix`, at a cost that does not grow with their number. Nobody may have written under
  // it since `view` was taken.
  absl::Status Drop(const View& view, Family family, const std::string& prefix);
  // The same for all that `owner` holds, in every family.
  absl::Status Drop(const View& view, const Owner& owner);

 private:
  friend class Store;
  explicit Batch(const Engine& engine);
  rocksdb::WriteBatch& writes();

  const Engine& engine_;
  std::unique_ptr<rocksdb::WriteBatch> writes_;  // Null until the first change.
  int drops_ = 0;
  std::vector<DroppedRange> dropped_ranges_;
};

}  // namespace gluepot::storage
