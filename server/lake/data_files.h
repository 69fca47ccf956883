// Which files under a location hold a table's rows.
#pragma once

#include "server/lake/object_store.h"

namespace gluepot::lake {

// Whether query engines pass over it: a part of the name starts with `_` or `.`, or it is Hadoop's mark for a folder.
bool IsHidden(absl::string_view name);

// Not a folder, not hidden, and not empty unless it is named *.parquet, as it has then been cut off.
bool IsDataFile(const Object& object);

// Visits the data files under `folder`, at any depth as on Athena, in order, beginning after the name `after`, for as
// long as `visit` returns true.
using FileVisitor = absl::FunctionRef<absl::StatusOr<bool>(const Object&)>;
absl::Status WalkDataFiles(const ObjectStore& store, absl::string_view folder, absl::string_view after,
                           FileVisitor visit);

absl::StatusOr<bool> HasDataFile(const ObjectStore& store, absl::string_view folder);

}  // namespace gluepot::lake
