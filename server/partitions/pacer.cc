#include "server/partitions/pacer.h"

#include <algorithm>

#include "storage/key_codec.h"

namespace gluepot::partitions {
namespace {

// After one run has proved long, this many of its kind are passed by a seek, with no steps tried first.
constexpr int kSeeksOnTrust = 32;
// The most rejected entries in a row that are stepped over without asking the filter how far to skip.
constexpr int kLongestPause = 64;

// Each key has two kinds of runs: those that end at a later value of it, and those that pass all its other values.
constexpr size_t kRunKindsPerKey = 2;

size_t RunKindOf(const filter::Skipper::Skip& skip) { return kRunKindsPerKey * skip.key + (skip.leaves_key ? 1 : 0); }

}  // namespace

bool Pacer::PassRun(absl::string_view prefix) {
  target_ = storage::PrefixEnd(prefix);
  return ReachTarget(run_seeks_due_);
}

bool Pacer::AskFilter(absl::Span<const absl::string_view> values) {
  if (!skipper_) {  // A scan whose entries all match never needs it.
    skipper_.emplace(filter_, index_);
    seeks_due_.resize(kRunKindsPerKey * filter_.keys().size());
    skipped_.by_key.resize(filter_.keys().size());
  }

  bool has_entry = false;
  bool paid_off = false;
  if (const auto skip = skipper_->Find(cursor_.key(), values, target_)) {
    const int64_t steps_before = skipped_.stepped_keys;
    const int64_t seeks_before = skipped_.seeks;
    has_entry = ReachTarget(seeks_due_[RunKindOf(*skip)]);
    const bool has_sought = skipped_.seeks > seeks_before;
    if (has_sought) skipped_.by_key[skip->key] = true;
    paid_off = has_sought || skipped_.stepped_keys - steps_before > 1;
  } else {
    has_entry = cursor_.Next();
  }

  // Asking takes time. While it saves none, the pauses between questions grow: 1, 3, 7 entries and so on.
  pause_ = paid_off ? 0 : std::min(2 * pause_ + 1, kLongestPause);
  unasked_ = pause_;
  return has_entry;
}

bool Pacer::ReachTarget(int& seeks_due) {
  if (target_.empty()) {  // Nothing further can match. That counts as a seek to the end.
    seeks_due = std::max(0, seeks_due - 1);
    ++skipped_.seeks;
    return false;
  }
  if (seeks_due == 0) {
    // The run may be short, so step for as long as a seek would take.
    for (int steps = 0; steps < steps_per_seek_; ++steps) {
      if (!cursor_.Next()) return false;
      if (cursor_.key() >= target_) return true;
      ++skipped_.stepped_keys;
    }
    seeks_due = kSeeksOnTrust;
  }
  --seeks_due;
  ++skipped_.seeks;
  return cursor_.SkipTo(target_);
}

}  // namespace gluepot::partitions
