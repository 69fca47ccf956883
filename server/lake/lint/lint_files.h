// The checks of LintTable that list data files. Each fails if it cannot.
#pragma once

#include "gluepot/v1/lint.pb.h"
#include "gluepot/v1/table.pb.h"
#include "server/catalog/table_view.h"
#include "server/files/object_store.h"
#include "server/lake/lint/lint_sample.h"
#include "server/projection/projection.h"

namespace gluepot::lake {

// Looks at every location or, if there are many, at a random sample that is the same each time. Adds those that hold a
// file to `sample`.
absl::Status CheckEmptyLocations(const catalog::Call& call, const files::ObjectStore& store, const v1::Table& table,
                                 const projection::Projection& projection, FileSample& sample,
                                 v1::LintTableResponse& report);

// Finds the data files under the table's location that are in no registered partition.
absl::Status CheckUnregisteredFolders(const catalog::Call& call, const files::ObjectStore& store,
                                      const catalog::TableView& view, v1::LintTableResponse& report);

}  // namespace gluepot::lake
