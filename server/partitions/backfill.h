// Moving an index from CREATING to ACTIVE or FAILED, and from DELETING to gone, a bounded step at a time.
#pragma once

#include "server/catalog/lookup.h"

namespace gluepot::partitions {

// Takes one step for the table's unfinished index, in `transaction` and in `table.record`, which the caller saves.
// A step reads and writes under the table's lock: otherwise a partition deleted in between would get its entry back.
absl::Status StepIndex(catalog::Transaction& transaction, catalog::Table& table, int64_t max_partitions);

// For an index that is no longer maintained.
absl::Status DropIndexEntries(catalog::Transaction& transaction, const catalog::Table& table,
                              const internal::IndexRecord& index);

// Turns the index that is being built, if there is one, FAILED. The caller stores the table's record.
absl::Status FailBackfill(catalog::Transaction& transaction, catalog::Table& table);

}  // namespace gluepot::partitions
