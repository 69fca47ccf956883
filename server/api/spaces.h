// A space is a whole backend in memory, for one run of tests. It shares nothing with the server's own backend or with
// another space, so no handler has to keep them apart.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/fixtures/leases.h"

namespace gluepot::api {

struct Backend;

struct SpaceOptions {
  // The space ends once it has had no call for this long.
  std::chrono::seconds idle_limit = std::chrono::minutes(10);
  bool awkward = false;
};

// Thread-safe.
class Spaces {
 public:
  static constexpr int kLimit = 256;

  // Returns the new space's id.
  absl::StatusOr<std::string> Open(const SpaceOptions& options);

  // The space is not idle while the result lives, which must not outlive this object.
  absl::StatusOr<std::shared_ptr<Backend>> Use(absl::string_view id);

  // Calls that are running in the space go on, and the last of them frees it.
  absl::Status Close(absl::string_view id);

  // How many have not been freed.
  int count() const { return count_; }

 private:
  std::atomic<int> count_ = 0;
  fixtures::Leases leases_;  // Last, since its spaces leave the count as they end.
};

}  // namespace gluepot::api
