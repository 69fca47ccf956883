#include "server/catalog/import_target.h"

#include "server/catalog/databases.h"
#include "server/catalog/errors.h"
#include "server/catalog/import_kinds.h"

namespace gluepot::catalog {

ImportTarget::ImportTarget(const Call& call, storage::Id copy, std::string if_exists)
    : call_(call), copy_(copy), if_exists_(std::move(if_exists)) {
  report_.set_added(0);
  report_.set_replaced(0);
  report_.set_kept(0);
  report_.set_dropped_partitions(0);
}

absl::Status ImportTarget::Commit() {
  if (transaction_ != nullptr) RETURN_IF_ERROR(writer_ ? writer_->Commit() : transaction_->Commit());
  writer_.reset();
  ASSIGN_OR_RETURN(Transaction next, Transaction::Begin(call_.catalog.store(), call_.caller, {}));
  next.SwitchTo(call_.caller, copy_);
  transaction_ = std::make_unique<Transaction>(std::move(next));
  return absl::OkStatus();
}

absl::StatusOr<bool> ImportTarget::Admit(bool exists, absl::string_view part) {
  if (!exists) {
    report_.set_added(report_.added() + 1);
    return true;
  }
  if (if_exists_ == "REPLACE") {
    report_.set_replaced(report_.replaced() + 1);
    return true;
  }
  if (if_exists_ == "KEEP") {
    report_.set_kept(report_.kept() + 1);
    return false;
  }
  return GlueError(
      kAlreadyExists,
      absl::StrCat("The catalog already has ", part, part.empty() ? "the " : " among the ", SubjectOf(key_)),
      "Nothing was imported. --replace overwrites what exists; a table that it replaces keeps only the "
      "partitions in the files.");
}

absl::StatusOr<Database> ImportTarget::DatabaseNamed(const std::string& name) {
  ASSIGN_OR_RETURN(std::optional<Database> existing, FindDatabase(transaction(), name));
  if (existing) return *std::move(existing);
  v1::CreateDatabaseRequest request;
  request.mutable_database_input()->set_name(name);
  ASSIGN_OR_RETURN(Database database, AddDatabase(transaction(), request));
  report_.set_added(report_.added() + 1);
  report_.add_implied_databases(database.name);
  RETURN_IF_ERROR(Commit());
  return database;
}

absl::StatusOr<std::optional<Table>> ImportTarget::TableNamed(const TableName& name) {
  if (kept_tables_.contains({name.database, name.table})) {
    report_.set_kept(report_.kept() + 1);
    return std::nullopt;
  }
  absl::StatusOr<Table> table = RequireTable(transaction(), name);
  if (!absl::IsNotFound(table.status())) return table;
  return GlueError(kEntityNotFound,
                   absl::StrCat("The table ", name.ToString(), " is in no file and not in the catalog"),
                   "Add a file with what `aws glue get-table` prints for it.");
}

absl::StatusOr<PartitionWriter*> ImportTarget::WriterOf(const TableName& name) {
  if (writer_) {
    const TableName& open = writer_->table().name;
    if (open.database == name.database && open.table == name.table) return &*writer_;
    RETURN_IF_ERROR(Commit());
  }
  ASSIGN_OR_RETURN(std::optional<Table> table, TableNamed(name));
  return table ? &writer_.emplace(transaction(), *std::move(table)) : nullptr;
}

}  // namespace gluepot::catalog
