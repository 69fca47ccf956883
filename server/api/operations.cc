#include "server/api/operations.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "server/api/rows/row.h"

namespace gluepot::api {

absl::Span<const Operation> Operations() {
  static const std::vector<Operation> operations = [] {
    std::vector<Operation> all;
    for (const auto rows : {GlueRows, AthenaRows, LakeFormationRows, AdminRows})
      std::ranges::move(rows(), std::back_inserter(all));
    return all;
  }();
  return operations;
}

}  // namespace gluepot::api
