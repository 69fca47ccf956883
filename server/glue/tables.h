// Creating, changing and dropping tables.
#pragma once

#include "gluepot/v1/table.pb.h"
#include "server/catalog/catalog.h"
#include "server/catalog/lookup.h"
#include "server/partitions/index_rules.h"

namespace gluepot::glue {

absl::StatusOr<v1::CreateTableResponse> CreateTable(const catalog::Call& call, v1::CreateTableRequest& request);
absl::StatusOr<v1::UpdateTableResponse> UpdateTable(const catalog::Call& call, v1::UpdateTableRequest& request);
absl::StatusOr<v1::DeleteTableResponse> DeleteTable(const catalog::Call& call, v1::DeleteTableRequest& request);
absl::StatusOr<v1::BatchDeleteTableResponse> BatchDeleteTable(const catalog::Call& call,
                                                              v1::BatchDeleteTableRequest& request);

// CreateTable, UpdateTable and DeleteTable as steps of a transaction that writes that table or the catalog.
absl::StatusOr<catalog::Table> AddTable(catalog::Transaction& transaction, const catalog::Database& database,
                                        const v1::CreateTableRequest& request);
absl::Status ReplaceTable(catalog::Transaction& transaction, catalog::Table& table, v1::Table& definition,
                          bool archive);
absl::Status DropTable(catalog::Transaction& transaction, const catalog::Table& table);

// The table as it is sent, but for its version and times.
absl::StatusOr<v1::Table> DefineTable(const catalog::Caller& caller, const catalog::TableName& name,
                                      const v1::TableInput& input);
partitions::KeyRecords KeysOf(const v1::Table& definition);
// Gives `definition` the record's version, and stores both.
void SaveTable(catalog::Transaction& transaction, const catalog::Table& table, v1::Table& definition);

}  // namespace gluepot::glue
