#include "server/athena/executions.h"

#include <limits>

namespace gluepot::athena {
namespace {

constexpr size_t kMaxExecutions = 10'000;
constexpr size_t kMaxExecutionBytes = size_t{64} << 20;

size_t BytesOf(const Execution& execution) {
  size_t bytes = execution.description.ByteSizeLong() + execution.request.size() + execution.reuse_key.size() +
                 execution.reuse_basis.size();
  for (const std::string& row : execution.ddl_result.rows) bytes += sizeof(std::string) + row.size();
  if (const std::optional<QueryResult>& result = execution.query_result) {
    for (const ResultColumn& column : result->columns)
      bytes += sizeof(column) + column.name.size() + column.type.size();
    if (result->rows) bytes += result->rows->spool->bytes_in_memory();
    if (result->manifest) bytes += result->manifest->spool->bytes_in_memory();
  }
  return bytes;
}

}  // namespace

Executions::Ptr Executions::Begin(const catalog::Caller& caller, Ptr execution) {
  const std::string catalog = caller.CatalogKey();
  const std::lock_guard lock(mutex_);
  const auto [earlier, is_new] = by_token_.try_emplace(Key(catalog, execution->token), arrivals_);
  if (!is_new) return entries_.at(earlier->second).execution;
  by_id_.emplace(Key(catalog, execution->id()), arrivals_);
  Keep(entries_.emplace(arrivals_++, Entry{catalog}).first, execution);
  return execution;
}

void Executions::Update(const catalog::Caller& caller, Ptr execution) {
  const std::lock_guard lock(mutex_);
  const auto found = by_id_.find(Key(caller.CatalogKey(), execution->id()));
  if (found != by_id_.end()) Keep(entries_.find(found->second), std::move(execution));
}

void Executions::End(const catalog::Caller& caller, Execution execution, const absl::Status& outcome) {
  execution.Conclude(outcome);
  const auto ended = std::make_shared<const Execution>(std::move(execution));
  Update(caller, ended);
  ended->course->Reach(Course::Stage::kEnded);
}

void Executions::Forget(const catalog::Caller& caller, const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = by_id_.find(Key(caller.CatalogKey(), id)); found != by_id_.end())
    Erase(entries_.find(found->second));
}

Executions::Ptr Executions::Find(const catalog::Caller& caller, const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_id_.find(Key(caller.CatalogKey(), id));
  return found == by_id_.end() ? nullptr : entries_.at(found->second).execution;
}

Executions::Ptr Executions::FindReusable(const catalog::Caller& caller, const std::string& reuse_key) const {
  const std::lock_guard lock(mutex_);
  const auto found = by_reuse_key_.find(Key(caller.CatalogKey(), reuse_key));
  return found == by_reuse_key_.end() ? nullptr : entries_.at(found->second).execution;
}

Executions::Page Executions::List(const catalog::Caller& caller, absl::string_view work_group,
                                  std::optional<uint64_t> start, size_t most) const {
  const std::string catalog = caller.CatalogKey();
  const std::lock_guard lock(mutex_);
  Page page;
  auto entry = std::make_reverse_iterator(entries_.upper_bound(start.value_or(std::numeric_limits<uint64_t>::max())));
  for (; entry != entries_.rend() && !page.next; ++entry) {
    if (entry->second.catalog != catalog || entry->second.execution->description.work_group() != work_group) continue;
    if (page.ids.size() == most) {
      page.next = entry->first;
    } else {
      page.ids.push_back(entry->second.execution->id());
    }
  }
  return page;
}

Executions::History Executions::HistoryOf(const catalog::Caller& caller) const {
  const std::string catalog = caller.CatalogKey();
  const std::lock_guard lock(mutex_);
  History history{.dropped = dropped_.contains(catalog) ? dropped_.at(catalog) : 0};
  for (const auto& [arrival, entry] : entries_) {
    if (entry.catalog == catalog) history.kept.push_back(entry.execution);
  }
  return history;
}

bool Executions::HasAnyIn(const catalog::Caller& caller, absl::string_view work_group) const {
  return !List(caller, work_group, std::nullopt, 1).ids.empty();
}

void Executions::DropAllIn(const catalog::Caller& caller, absl::string_view work_group) {
  const std::string catalog = caller.CatalogKey();
  const std::lock_guard lock(mutex_);
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool is_in =
        entry->second.catalog == catalog && entry->second.execution->description.work_group() == work_group;
    entry = is_in ? Erase(entry) : std::next(entry);
  }
}

void Executions::Clear(const catalog::Caller& caller) {
  const std::string catalog = caller.CatalogKey();
  const std::lock_guard lock(mutex_);
  for (auto entry = entries_.begin(); entry != entries_.end();)
    entry = entry->second.catalog == catalog ? Erase(entry) : std::next(entry);
  dropped_.erase(catalog);
}

void Executions::ClearAll() {
  const std::lock_guard lock(mutex_);
  while (!entries_.empty()) Erase(entries_.begin());
  dropped_.clear();
}

// The oldest that have ended make room, but never for the one that is being kept, whose caller has yet to read it.
void Executions::Keep(Entries::iterator entry, Ptr execution) {
  bytes_ -= std::exchange(entry->second.bytes, BytesOf(*execution));
  bytes_ += entry->second.bytes;
  if (!execution->reuse_key.empty() && execution->state() == "SUCCEEDED")
    by_reuse_key_[Key(entry->second.catalog, execution->reuse_key)] = entry->first;
  entry->second.execution = std::move(execution);
  for (auto old = entries_.begin();
       old != entry && (entries_.size() > kMaxExecutions || bytes_ > kMaxExecutionBytes);) {
    const bool has_ended = old->second.execution->HasEnded();
    if (has_ended) ++dropped_[old->second.catalog];
    old = has_ended ? Erase(old) : std::next(old);
  }
}

Executions::Entries::iterator Executions::Erase(Entries::iterator entry) {
  const auto& [catalog, execution, bytes] = entry->second;
  by_id_.erase(Key(catalog, execution->id()));
  by_token_.erase(Key(catalog, execution->token));
  const auto reusable = by_reuse_key_.find(Key(catalog, execution->reuse_key));
  if (reusable != by_reuse_key_.end() && reusable->second == entry->first) by_reuse_key_.erase(reusable);
  execution->course->Stop();  // Nobody could stop it later.
  bytes_ -= bytes;
  return entries_.erase(entry);
}

}  // namespace gluepot::athena
