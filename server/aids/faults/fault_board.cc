#include "server/aids/faults/fault_board.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "storage/stable_hash.h"

namespace gluepot::aids {
namespace {

constexpr size_t kMaxFaultsPerCatalog = 32;
constexpr size_t kMaxCatalogs = 1000;
constexpr size_t kMaxHolds = 1000;

bool Matches(const Fault& fault, absl::string_view operation, const calls::Subject& subject) {
  // A fault that names no operation strikes only Glue's, whose names have no prefix.
  return (fault.operation.empty() ? !absl::StrContains(operation, ':') : fault.operation == operation) &&
         (fault.database.empty() || fault.database == FoldName(subject.database)) &&
         (fault.table.empty() || absl::c_linear_search(subject.Tables(), fault.table));
}

// In [0, 1). The standard's distributions differ between libraries, which would give a seed another meaning.
double Roll(std::mt19937_64& dice) { return static_cast<double>(dice() >> 11) * 0x1p-53; }

absl::Duration AwkwardHold(int64_t seed, const catalog::TableName& name) {
  return absl::Milliseconds(1000 + storage::StableHash(absl::StrCat(seed, name.ToString())) % 1000);
}

}  // namespace

absl::Status FaultBoard::MakeRoomFor(const catalog::Caller& caller) {
  if (settings_.contains(caller.CatalogKey())) return absl::OkStatus();
  std::erase_if(settings_, [this](const auto& entry) {
    return entry.second.faults.empty() && entry.second.awkward_seed == default_awkward_seed_;
  });
  if (settings_.size() == kMaxCatalogs) {
    return GlueError(kResourceNumberLimitExceeded,
                     absl::StrCat(kMaxCatalogs, " catalogs already have faults or their own awkward mode."),
                     "Reset those that are no longer in use.");
  }
  settings_[caller.CatalogKey()].awkward_seed = default_awkward_seed_;
  in_use_ = true;
  return absl::OkStatus();
}

absl::Status FaultBoard::Add(const catalog::Caller& caller, Fault fault) {
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(MakeRoomFor(caller));
  std::vector<ArmedFault>& faults = settings_[caller.CatalogKey()].faults;
  if (faults.size() == kMaxFaultsPerCatalog) {
    return GlueError(kResourceNumberLimitExceeded,
                     absl::StrCat("A catalog can have at most ", kMaxFaultsPerCatalog, " faults."),
                     "`gluepot fault clear` removes them.");
  }
  const std::mt19937_64 dice(fault.seed);
  faults.push_back({std::move(fault), dice});
  return absl::OkStatus();
}

std::vector<Fault> FaultBoard::List(const catalog::Caller& caller) {
  const std::lock_guard lock(mutex_);
  std::vector<Fault> faults;
  if (const auto found = settings_.find(caller.CatalogKey()); found != settings_.end()) {
    for (const ArmedFault& armed : found->second.faults) faults.push_back(armed.fault);
  }
  return faults;
}

std::vector<catalog::TableName> FaultBoard::Clear(const catalog::Caller& caller) {
  const std::lock_guard lock(mutex_);
  if (const auto found = settings_.find(caller.CatalogKey()); found != settings_.end()) found->second.faults.clear();
  std::vector<catalog::TableName> released = HeldTablesLocked(caller);
  ReleaseAll(caller);
  return released;
}

std::optional<Fault> FaultBoard::Strike(const catalog::Caller& caller, absl::string_view operation,
                                        const calls::Subject& subject, absl::FunctionRef<bool(FaultKind)> wanted) {
  const std::lock_guard lock(mutex_);
  const auto found = settings_.find(caller.CatalogKey());
  if (found == settings_.end()) return std::nullopt;
  std::vector<ArmedFault>& faults = found->second.faults;
  for (auto armed = faults.begin(); armed != faults.end(); ++armed) {
    if (!wanted(armed->fault.kind) || !Matches(armed->fault, operation, subject)) continue;
    if (Roll(armed->dice) >= armed->fault.share.value_or(1)) continue;
    ++armed->fault.struck;
    Fault fault = armed->fault;
    if (fault.struck == fault.count) faults.erase(armed);
    return fault;
  }
  return std::nullopt;
}

absl::Status FaultBoard::SetAwkward(const catalog::Caller& caller, std::optional<int64_t> seed) {
  const std::lock_guard lock(mutex_);
  RETURN_IF_ERROR(MakeRoomFor(caller));
  settings_[caller.CatalogKey()].awkward_seed = seed;
  return absl::OkStatus();
}

std::optional<int64_t> FaultBoard::AwkwardSeed(const catalog::Caller& caller) {
  const std::lock_guard lock(mutex_);
  const auto found = settings_.find(caller.CatalogKey());
  return found == settings_.end() ? default_awkward_seed_ : found->second.awkward_seed;
}

void FaultBoard::MakeAwkwardTheDefault() {
  const std::lock_guard lock(mutex_);
  default_awkward_seed_ = 0;
  in_use_ = true;
}

void FaultBoard::Consider(const catalog::Caller& caller, const catalog::TableName& name) {
  Release(caller, name);  // An earlier table of this name may have left a hold.
  if (!MayAffect(caller)) return;
  const std::optional<Fault> fault = Strike(caller, "CreatePartitionIndex", {name.database, name.table},
                                            [](FaultKind kind) { return kind == FaultKind::kHoldIndex; });
  const std::optional<int64_t> seed = AwkwardSeed(caller);
  if (!fault && !seed) return;
  const absl::Duration hold = fault ? fault->delay.value_or(absl::InfiniteDuration()) : AwkwardHold(*seed, name);
  HoldFor({caller.CatalogKey(), name.database, name.table}, hold);
}

void FaultBoard::ConsiderHoldingCrawl(const catalog::Caller& caller, const std::string& crawler) {
  if (!in_use_) return;
  const auto is_hold = [](FaultKind kind) { return kind == FaultKind::kHoldCrawl; };
  const std::optional<Fault> fault = caller.observer ? std::nullopt : Strike(caller, "StartCrawler", {}, is_hold);
  // Without a fault, this ends the hold of an earlier crawl that was stopped.
  HoldFor({caller.CatalogKey(), "", crawler},
          fault ? fault->delay.value_or(absl::InfiniteDuration()) : absl::ZeroDuration());
}

void FaultBoard::HoldFor(HoldKey key, absl::Duration time) {
  const absl::Time now = absl::Now();
  const std::lock_guard lock(mutex_);
  std::erase_if(held_until_, [&](const auto& entry) { return entry.second <= now || entry.first == key; });
  if (held_until_.size() < kMaxHolds) held_until_[std::move(key)] = now + time;
}

bool FaultBoard::IsHeld(const HoldKey& key) {
  const std::lock_guard lock(mutex_);
  const auto found = held_until_.find(key);
  return found != held_until_.end() && absl::Now() < found->second;
}

bool FaultBoard::Holds(const catalog::Caller& caller, const catalog::TableName& name) {
  return IsHeld({caller.CatalogKey(), name.database, name.table});
}

bool FaultBoard::HoldsCrawl(const catalog::Caller& caller, const std::string& crawler) {
  return IsHeld({caller.CatalogKey(), "", crawler});
}

void FaultBoard::Release(const catalog::Caller& caller, const catalog::TableName& name) {
  const std::lock_guard lock(mutex_);
  held_until_.erase({caller.CatalogKey(), name.database, name.table});
}

std::vector<catalog::TableName> FaultBoard::HeldTables(const catalog::Caller& caller) {
  const std::lock_guard lock(mutex_);
  return HeldTablesLocked(caller);
}

std::vector<catalog::TableName> FaultBoard::HeldTablesLocked(const catalog::Caller& caller) const {
  std::vector<catalog::TableName> tables;
  for (const auto& [key, until] : held_until_) {
    const auto& [catalog, database, table] = key;
    if (catalog == caller.CatalogKey() && !database.empty() && absl::Now() < until)
      tables.emplace_back(database, table);
  }
  return tables;
}

void FaultBoard::ReleaseAll(const catalog::Caller& caller) {
  std::erase_if(held_until_, [&](const auto& entry) { return std::get<0>(entry.first) == caller.CatalogKey(); });
}

void FaultBoard::Reset(const catalog::Caller& caller) {
  const std::lock_guard lock(mutex_);
  settings_.erase(caller.CatalogKey());
  ReleaseAll(caller);
}

void FaultBoard::ResetAll() {
  const std::lock_guard lock(mutex_);
  settings_.clear();
  held_until_.clear();
  in_use_ = default_awkward_seed_.has_value();
}

}  // namespace gluepot::aids
