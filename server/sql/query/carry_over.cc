// If a join equates two keys, what narrows one narrows the other.
// In `a JOIN b ON a.n = b.n WHERE a.n = 1`, the scan of b gets the term `b.n = 1`.

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "server/sql/query/binder.h"

namespace gluepot::sql {
namespace {

// How many joins a condition is followed across.
constexpr int kJoinsFollowed = 3;
constexpr size_t kMaxTermsCarriedTo = 100;
constexpr int kMaxSizeCarried = 10'000;

// The key that it is, unless an outer join makes it NULL.
const BoundExpression* KeyOf(const BoundExpression& bound) {
  if (bound.kind == BoundExpression::Kind::kSide) return KeyOf(*bound.arguments[0]);
  return bound.key >= 0 ? &bound : nullptr;
}

}  // namespace

const BoundExpression* Binder::Substitute(const BoundExpression& bound, const BoundExpression& key,
                                          const BoundExpression& by) {
  const BoundExpression* own = Within(bound, key.scan);
  if (own == &key) return &by;
  if (own == nullptr || own->kind != BoundExpression::Kind::kCall)
    return own != nullptr && own->kind == BoundExpression::Kind::kConstant ? own : nullptr;
  BoundExpression call{.kind = own->kind, .name = own->name};
  for (const BoundExpression* argument : own->arguments) {
    if (call.arguments.emplace_back(Substitute(*argument, key, by)) == nullptr) return nullptr;
  }
  return Make(std::move(call));
}

void Binder::CarryAcross(int scan, const Term& equality) {
  const BoundExpression& call = *equality.bound;
  if (equality.barrier != nullptr || call.kind != BoundExpression::Kind::kCall || call.name != "=") return;
  const BoundExpression* own = KeyOf(*call.arguments[0]);
  const BoundExpression* other = KeyOf(*call.arguments[1]);
  if (own == nullptr || other == nullptr || own->scan == other->scan || own->type != other->type) return;
  if (own->scan != scan) std::swap(own, other);
  if (own->scan != scan) return;
  std::vector<Term>& terms = plan_.scans[scan].terms;
  for (const Term& term : plan_.scans[other->scan].terms) {
    if (term.barrier != nullptr || term.bound->size > kMaxSizeCarried || terms.size() >= kMaxTermsCarriedTo) continue;
    const BoundExpression* origin = term.origin != nullptr ? term.origin : term.bound;
    const auto is_same = [&](const Term& known) { return known.origin == origin || known.bound == origin; };
    if (!Spend(term.bound->size + terms.size()).ok() || std::ranges::any_of(terms, is_same)) continue;
    if (const BoundExpression* carried = Substitute(*term.bound, *other, *own)) {
      terms.push_back(
          {.text = absl::StrCat(term.text, ", by way of ", equality.text), .bound = carried, .origin = origin});
    }
  }
}

void Binder::CarryAcrossJoins() {
  for (int round = 0; round < kJoinsFollowed; ++round) {
    for (int scan = 0; scan < scan_count(); ++scan) {
      for (const Term& term : std::vector(plan_.scans[scan].terms)) CarryAcross(scan, term);
    }
  }
}

}  // namespace gluepot::sql
