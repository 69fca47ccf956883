#pragma once

#include <string>
#include <vector>

#include "server/catalog/lookup.h"
#include "server/filter/warnings.h"

namespace gluepot::partitions {

using ValuesByKey = std::vector<std::vector<std::string>>;

// Distinct stored values of the keys, as far as they are needed, from at most 100,000 partitions. On a large table it
// skips ahead, so that the first key's values vary too.
absl::StatusOr<ValuesByKey> SampleValues(const storage::View& view, const catalog::Table& table,
                                         filter::SampleNeeds needs);

}  // namespace gluepot::partitions
