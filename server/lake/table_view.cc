#include "server/lake/table_view.h"

namespace gluepot::lake {

absl::StatusOr<TableView> TableView::Read(const catalog::Call& call, const catalog::TableName& name) {
  ASSIGN_OR_RETURN(catalog::Transaction transaction, call.catalog.Read(call.caller));
  return In(std::move(transaction), name);
}

absl::StatusOr<TableView> TableView::In(catalog::Transaction transaction, const catalog::TableName& name) {
  ASSIGN_OR_RETURN(catalog::Table table, catalog::RequireTable(transaction, name));
  ASSIGN_OR_RETURN(const std::string bytes, catalog::ReadDefinition(transaction, table));
  ASSIGN_OR_RETURN(v1::Table definition, catalog::Parse<v1::Table>(bytes));
  return TableView{std::move(transaction), std::move(table), std::move(definition)};
}

}  // namespace gluepot::lake
