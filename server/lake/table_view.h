#pragma once

#include <string>

#include "gluepot/v1/table.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/lookup.h"

namespace gluepot::lake {

// A table and its partitions at one moment.
struct TableView {
  // It holds no lock, and must be gone before its holder writes.
  static absl::StatusOr<TableView> Read(const catalog::Call& call, const catalog::TableName& name);
  // With the locks of `transaction`, which may then write.
  static absl::StatusOr<TableView> In(catalog::Transaction transaction, const catalog::TableName& name);

  catalog::Transaction transaction;
  catalog::Table table;
  v1::Table definition;
};

}  // namespace gluepot::lake
