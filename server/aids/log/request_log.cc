#include "server/aids/log/request_log.h"

#include <algorithm>
#include <array>
#include <utility>

#include "proto/support/utf8.h"
#include "server/catalog/names.h"

namespace gluepot::aids {
namespace {

// Room for any valid Expression. A refused call can hold megabytes.
constexpr size_t kMaxTextBytes = 8192;
// The most that JSON takes for a byte that it escapes.
constexpr size_t kEscapeBytes = 6;

template <class Call>
auto TextsOf(Call& call) {
  return std::array{&call.operation, &call.subject.database, &call.subject.table, &call.subject.expression,
                    &call.exception, &call.message,          &call.hint};
}

void Cut(std::string& text) {
  if (text.size() <= kMaxTextBytes) return;
  text = std::string(CutAtCharacter(text, kMaxTextBytes)) + "...";
  text.shrink_to_fit();
}

size_t Weight(const std::string& text) {
  const auto is_escaped = [](unsigned char byte) { return byte < 0x20 || byte == '"' || byte == '\\'; };
  return text.size() + (kEscapeBytes - 1) * std::ranges::count_if(text, is_escaped);
}

size_t Weight(const LoggedCall& call) {
  size_t bytes = sizeof call;
  if (call.scan) bytes += Weight(call.scan->index_name);
  for (const std::string& warning : call.warnings) bytes += Weight(warning);
  for (const std::string* text : TextsOf(call)) bytes += Weight(*text);
  return bytes;
}

}  // namespace

std::optional<FilteredTable> TableToSample(const LoggedCall& call) {
  if (!call.scan || call.scan->is_next_page || !call.scan->table_to_sample) return std::nullopt;
  return FilteredTable{call.host_account, FoldName(call.subject.database), FoldName(call.subject.table),
                       *call.scan->table_to_sample};
}

RequestLog::Logs::iterator RequestLog::FindOrAdd(const catalog::Caller& caller) {
  const std::string catalog = caller.CatalogKey();
  if (const auto found = by_catalog_.find(catalog); found != by_catalog_.end()) return found->second;
  const int64_t dropped = most_forgotten_;
  if (by_catalog_.size() == limits_.catalogs) {
    if (empty_.empty()) DropCalls(std::prev(filled_.end()));
    most_forgotten_ = std::max(most_forgotten_, empty_.back().dropped);
    by_catalog_.erase(empty_.back().catalog.CatalogKey());
    empty_.pop_back();
  }
  empty_.push_front({.catalog = {.account = caller.account, .region = caller.region}, .dropped = dropped});
  return by_catalog_[catalog] = empty_.begin();
}

void RequestLog::DropCalls(Logs::iterator log) {
  empty_.splice(empty_.begin(), ListOf(*log), log);
  log->dropped += std::ssize(log->calls);
  log->calls = std::deque<LoggedCall>();
  bytes_ -= std::exchange(log->bytes, 0);
}

void RequestLog::Record(const catalog::Caller& caller, LoggedCall call) {
  call.subject.table_batch = std::vector<std::string>();
  for (std::string* text : TextsOf(call)) Cut(*text);
  const size_t weight = Weight(call);

  const std::lock_guard lock(mutex_);
  const auto log = FindOrAdd(caller);
  filled_.splice(filled_.begin(), ListOf(*log), log);
  log->calls.push_back(std::move(call));
  ++log->next_sequence;
  log->bytes += weight;
  bytes_ += weight;
  KeepWithinLimits(*log);
}

void RequestLog::KeepWithinLimits(Log& log) {
  while (log.bytes > limits_.bytes_per_catalog && log.calls.size() > 1) {
    const size_t freed = Weight(log.calls.front());
    log.calls.pop_front();
    ++log.dropped;
    log.bytes -= freed;
    bytes_ -= freed;
  }
  while (bytes_ > limits_.bytes) DropCalls(std::prev(filled_.end()));
}

RequestLog::Excerpt RequestLog::Newest(const catalog::Caller& caller, size_t count, int64_t end) {
  const std::lock_guard lock(mutex_);
  const auto found = by_catalog_.find(caller.CatalogKey());
  if (found == by_catalog_.end()) return {.dropped = most_forgotten_};
  const Log& log = *found->second;
  end = std::clamp(end, log.FirstSequence(), log.next_sequence);
  const int64_t before_end = end - log.FirstSequence();
  const auto taken = static_cast<int64_t>(std::min(count, static_cast<size_t>(before_end)));
  return {{log.calls.begin() + (before_end - taken), log.calls.begin() + before_end}, end - taken, log.dropped};
}

RequestLog::NewFilters RequestLog::TakeFilters(const catalog::Caller& caller) {
  const std::lock_guard lock(mutex_);
  const auto found = by_catalog_.find(caller.CatalogKey());
  if (found == by_catalog_.end()) return {};
  Log& log = *found->second;
  NewFilters filters{.end = log.next_sequence};
  for (int64_t sequence = std::max(log.FirstSequence(), log.first_untaken); sequence < filters.end; ++sequence) {
    const LoggedCall& call = log.calls[sequence - log.FirstSequence()];
    if (const auto table = TableToSample(call)) filters.by_table[*table].push_back({sequence, call.subject.expression});
  }
  log.first_untaken = filters.end;
  return filters;
}

void RequestLog::KeepWarnings(const catalog::Caller& caller, int64_t sequence, std::vector<std::string> warnings) {
  const std::lock_guard lock(mutex_);
  const auto found = by_catalog_.find(caller.CatalogKey());
  if (found == by_catalog_.end()) return;
  Log& log = *found->second;
  if (sequence < log.FirstSequence() || sequence >= log.next_sequence) return;
  LoggedCall& call = log.calls[sequence - log.FirstSequence()];
  const size_t before = Weight(call);
  call.warnings = std::move(warnings);
  const size_t after = Weight(call);
  log.bytes = log.bytes - before + after;
  bytes_ = bytes_ - before + after;
  KeepWithinLimits(log);
}

std::vector<catalog::Caller> RequestLog::Called() {
  const std::lock_guard lock(mutex_);
  std::vector<catalog::Caller> called;
  for (const auto& [key, log] : by_catalog_) {
    if (!log->calls.empty() || log->dropped > 0) called.push_back(log->catalog);
  }
  return called;
}

void RequestLog::Clear(const catalog::Caller& caller) {
  const std::lock_guard lock(mutex_);
  const auto log = FindOrAdd(caller);
  DropCalls(log);
  log->dropped = 0;
}

void RequestLog::ClearAll() {
  const std::lock_guard lock(mutex_);
  while (!filled_.empty()) DropCalls(filled_.begin());
  for (Log& log : empty_) log.dropped = 0;
  most_forgotten_ = 0;
}

}  // namespace gluepot::aids
