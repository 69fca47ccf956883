// Which faults each catalog has been asked for, whether it is awkward, and which of its indexes and crawls are held.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/time/time.h"
#include "server/calls/subject.h"
#include "server/catalog/caller.h"
#include "server/catalog/names.h"
#include "server/partitions/index_gate.h"

namespace gluepot::aids {

enum class FaultKind {
  kThrottle,
  kInternalError,
  kConflict,
  kDelay,
  kErrorAfterWrite,
  kHoldIndex,
  kQuotaExceeded,
  kHoldCrawl
};

struct Fault {
  FaultKind kind = FaultKind::kThrottle;
  // An empty one matches any. Names are folded.
  std::string operation;
  std::string database;
  std::string table;

  std::optional<int64_t> count;
  std::optional<double> share;
  int64_t seed = 0;
  std::optional<absl::Duration> delay;
  int64_t struck = 0;
};

// Thread-safe. It calls nothing that locks, so it may be used under any lock.
class FaultBoard final : public partitions::IndexGate {
 public:
  // Cheap. If false, the caller meets no fault and no awkwardness.
  bool MayAffect(const catalog::Caller& caller) const { return in_use_ && !caller.observer; }

  absl::Status Add(const catalog::Caller& caller, Fault fault);
  std::vector<Fault> List(const catalog::Caller& caller);
  // Removes the faults and releases all that is held. Returns the tables whose indexes were.
  std::vector<catalog::TableName> Clear(const catalog::Caller& caller);
  // Gives each matching fault of a `wanted` kind its chance, oldest first, and returns the first that strikes.
  std::optional<Fault> Strike(const catalog::Caller& caller, absl::string_view operation, const calls::Subject& subject,
                              absl::FunctionRef<bool(FaultKind)> wanted);

  // A seed switches awkward mode on, and none off.
  absl::Status SetAwkward(const catalog::Caller& caller, std::optional<int64_t> seed);
  std::optional<int64_t> AwkwardSeed(const catalog::Caller& caller);
  // Call it before serving.
  void MakeAwkwardTheDefault();

  void Consider(const catalog::Caller& caller, const catalog::TableName& name) override;
  bool Holds(const catalog::Caller& caller, const catalog::TableName& name) override;
  void Release(const catalog::Caller& caller, const catalog::TableName& name) override;
  std::vector<catalog::TableName> HeldTables(const catalog::Caller& caller);

  // The same for a crawl that is being started.
  void ConsiderHoldingCrawl(const catalog::Caller& caller, const std::string& crawler);
  bool HoldsCrawl(const catalog::Caller& caller, const std::string& crawler);

  // Back to how the server started.
  void Reset(const catalog::Caller& caller);
  void ResetAll();

 private:
  struct ArmedFault {
    Fault fault;
    std::mt19937_64 dice;
  };
  struct Settings {
    std::vector<ArmedFault> faults;
    std::optional<int64_t> awkward_seed;
  };
  using HoldKey =
      std::tuple<std::string, std::string, std::string>;  // Catalog, database and table or, with no database, crawler.

  void HoldFor(HoldKey key, absl::Duration time);
  bool IsHeld(const HoldKey& key);
  absl::Status MakeRoomFor(const catalog::Caller& caller);
  std::vector<catalog::TableName> HeldTablesLocked(const catalog::Caller& caller) const;
  void ReleaseAll(const catalog::Caller& caller);

  std::atomic<bool> in_use_ = false;
  std::mutex mutex_;
  std::optional<int64_t> default_awkward_seed_;
  std::map<std::string, Settings> settings_;  // By catalog.
  std::map<HoldKey, absl::Time> held_until_;
};

}  // namespace gluepot::aids
