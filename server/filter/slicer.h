// Works out, in typed values, which parts of an order a filter can match.
#pragma once

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "server/filter/intervals.h"
#include "server/filter/plan.h"

namespace gluepot::filter {

// The rows whose leading keys equal `fixed`, and whose next key, if there is one, lies in `next`.
struct Slice {
  std::vector<Point> fixed;
  Interval next;
};

// The positions of the keys that an order sorts by type: those of an index, or the table's leading text keys.
std::vector<int> OrderKeys(const Filter& filter, absl::Span<const Index> indexes, std::optional<size_t> index);

// It goes key by key: which values can the first key have, and for each single one of them, which can the second
// have? Each question is one walk over the filter, so the work never grows as a normal form would.
class Slicer {
 public:
  Slicer(const Filter& filter, absl::Span<const Index> indexes);

  // Whether the conditions on some one key rule out every row.
  bool IsContradiction() const;

  // Sorted, disjoint and at most kMaxRanges. They cover every row whose verdict is not kNo.
  std::vector<Slice> Slices(absl::Span<const int> order) const;

  // Whether the top-level term at position `term` limits any key that `slice` limits.
  bool Shapes(size_t term, absl::Span<const int> order, const Slice& slice) const;

 private:
  // A predicate whose conditions are the sets of values that they let through.
  struct Node {
    Predicate::Kind kind;
    std::vector<Node> children;
    int key = 0;
    Intervals allowed;
  };

  static Node Translate(const Predicate& predicate, absl::Span<const Index> indexes);

  // The values that the key after the `fixed` ones of `order` can have in a row that `node` does not reject.
  static Intervals Project(const Node& node, absl::Span<const int> order, absl::Span<const Point> fixed);

  // Splits by one more key each slice that has `depth` fixed keys. Absent if that makes too many.
  std::optional<std::vector<Slice>> Refine(absl::Span<const Slice> slices, absl::Span<const int> order,
                                           size_t depth) const;

  Node root_;
  int key_count_;
};

}  // namespace gluepot::filter
