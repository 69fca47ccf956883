// The least that a query could cost: bare RocksDB calls, with the server's options, on a folder that holds one table.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "tests/bench/workload.h"

namespace gluepot::storage {
class Engine;
}

namespace gluepot::bench {

class Floors {
 public:
  // The server must have stopped.
  static absl::StatusOr<Floors> Open(const std::string& data_dir);

  // Each returns the seconds that it took.
  absl::StatusOr<double> IterateKeys(int64_t expected) const;
  absl::StatusOr<double> MultiGet(const Query& query) const;

 private:
  Floors(std::shared_ptr<storage::Engine> engine, std::string prefix)
      : engine_(std::move(engine)), prefix_(std::move(prefix)) {}

  std::shared_ptr<storage::Engine> engine_;
  std::string prefix_;
};

}  // namespace gluepot::bench
