#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "server/catalog/lookup.h"
#include "server/filter/filter.h"
#include "server/filter/plan.h"
#include "server/partitions/pacer.h"
#include "server/partitions/segments.h"

namespace gluepot::partitions {

struct ScanOptions {
  Segment segment;
  // An entry that an earlier scan of the same plan gave.
  std::string resume_at;
  int64_t max_matches = std::numeric_limits<int64_t>::max();
  int64_t max_examined = std::numeric_limits<int64_t>::max();
  int steps_per_seek = storage::kStepsPerSeek;
};

struct ScanResult {
  int64_t examined = 0;
  int64_t matched = 0;
  int64_t runs = 0;  // Of matches that follow each other directly.
  Skipped skipped;
  // The first entry not examined, if a limit ended the scan.
  std::optional<std::string> resume_at;
};

// A filter bound to a table, and the plan that answers it. Every plan is the same thing: ranges over one index, or over
// the built-in order, with the whole filter checked on each key that it cannot skip. No row is read.
class PartitionQuery {
 public:
  // `table` must outlive the query.
  static absl::StatusOr<PartitionQuery> Plan(const catalog::Table& table, absl::string_view expression);

  // Reads that index instead, or for 0 the built-in order. False if it is not ACTIVE.
  bool Pin(storage::Id index_id);
  storage::Id index_id() const { return plan_.index ? records_[*plan_.index]->id() : 0; }
  std::string index_name() const { return plan_.index ? indexes_[*plan_.index].name : ""; }

  const filter::Filter& filter() const { return filter_; }
  const std::vector<filter::Index>& indexes() const { return indexes_; }
  const filter::Plan& plan() const { return plan_; }

  // Calls `on_match(entry, encoded_values)` for each match; the values are the end of the entry. Fails, as Glue does,
  // at a stored value that the filter needs and that is not of its key's type.
  using OnMatch = absl::FunctionRef<void(absl::string_view, absl::string_view)>;
  absl::StatusOr<ScanResult> Scan(const storage::View& view, const ScanOptions& options,
                                  absl::FunctionRef<bool()> caller_gone, OnMatch on_match) const;

  // Reads the rows of a scan's matches, whose encoded values are `ids`, in the way that suits how they lie.
  absl::Status ReadRows(const storage::View& view, const ScanResult& scan, absl::Span<const absl::string_view> ids,
                        storage::View::Visitor visit) const;

 private:
  PartitionQuery(const catalog::Table& table, filter::Filter filter);

  const catalog::Table& table_;
  filter::Filter filter_;
  // The ACTIVE indexes, as the planner and as the store know them.
  std::vector<filter::Index> indexes_;
  std::vector<const internal::IndexRecord*> records_;
  filter::Plan plan_;
};

}  // namespace gluepot::partitions
