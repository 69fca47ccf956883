// Which of a scan's terms rule out partitions, and why the others do not.
#pragma once

#include <string>
#include <vector>

#include "server/sql/query/plan.h"

namespace gluepot::sql {

struct Verdict {
  bool prunes = false;
  std::string reason;               // Why it does not, or does only in part.
  bool athena_may_do_more = false;  // At run time, or by what gluepot does not evaluate.
  bool is_refused = false;          // By Athena.
  bool tests_data = false;
  std::string time_column;  // A data column of dates or timestamps that it tests.
};

class Pruner {
 public:
  // A range on one of `unsorted_keys` is left to Expression, since their text does not sort as they do.
  // A projected table has no NULL partitions, so its Expression can say more.
  Pruner(const Plan& plan, int scan, const std::set<int>& unsorted_keys, bool is_projected = false);

  // A GetPartitions filter that keeps at least what the terms keep.
  const std::string& Expression() const { return expression_; }

  // Whether Athena may read that partition.
  bool Keeps(absl::Span<const absl::string_view> values);

  // Whether some terms prune, and are not in the Expression.
  bool LeavesTermsToValues() const;
  // Whether any partition with that value of that key may.
  bool MayKeep(size_t key, absl::string_view value);

  // For each term, by the partitions that Keeps has seen.
  std::vector<Verdict> Verdicts() const;

 private:
  struct Judged {
    Verdict verdict;
    bool is_evaluated = false;
    bool is_in_expression = false;
    bool has_decided = false;
    bool has_doubted = false;
  };

  Value Typed(size_t key, absl::string_view value) const;

  const Scan& scan_;
  int id_;
  std::vector<Judged> terms_;
  std::vector<Value> keys_;
  std::set<int> keys_not_null_;
  std::string expression_;
};

}  // namespace gluepot::sql
