#include "server/athena/gateway/shown_views.h"

#include <boost/json/serialize.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "proto/support/fold_name.h"
#include "server/athena/gateway/athena_dialect.h"
#include "server/athena/query.h"
#include "server/lake/views.h"
#include "server/sql/engine/catalog_names.h"
#include "server/trees/parse.h"

namespace gluepot::athena {
namespace {

constexpr int kInvalidViewErrorType = 1000;
constexpr absl::string_view kLacksColumns = " was made without an engine, so its columns are not stored.";

// Its query in Trino's dialect.
absl::StatusOr<std::string> TranslateView(const Reading& reading, const lake::StoredView& stored,
                                          const v1::Table& view) {
  // Athena's first engine called the catalog hive.
  const std::string catalog = FoldName(stored.catalog);
  if (!catalog.empty() && catalog != sql::kDataCatalog && catalog != "hive") {
    ASSIGN_OR_RETURN(const bool is_alias, IsAliasOfOwnCatalog(reading.session, catalog));
    if (!is_alias) {
      return OurLimit(absl::StrCat("The view ", view.database_name(), ".", view.name(), " reads the catalog ",
                                   stored.catalog, ", and gluepot's queries read only ", sql::kDataCatalog, "."));
    }
  }
  sql::EngineText text(stored.text.query);
  RETURN_IF_ERROR(AppendInTrinosDialect(reading.session, {.catalog = reading.catalog, .database = stored.text.database},
                                        text.source(), text));
  return text.text();
}

}  // namespace

std::vector<ResultColumn> ColumnsFoundFor(const RunningReads& running, const v1::Table& view) {
  for (const auto& reads : running.All()) {
    for (const TableRead& table : reads->tables) {
      const bool is_it = table.Is({view.database_name(), view.name()}) &&
                         table.definition.view_original_text() == view.view_original_text();
      if (is_it && !table.view_columns.empty()) return table.view_columns;
    }
  }
  return {};
}

absl::Status InvalidView(const v1::Table& view, const absl::Status& cause) {
  if (absl::StartsWith(cause.message(), "GLUEPOT_LIMIT: ")) return cause;
  const std::string message = absl::StrCat("Failed analyzing stored view '", sql::kDataCatalog, ".",
                                           view.database_name(), ".", view.name(), "': ", cause.message());
  if (absl::IsUnimplemented(cause)) return OurLimit(message, Hint(cause));
  return QueryFailure("INVALID_VIEW", message, kInvalidViewErrorType, Hint(cause));
}

void ShowAsView(const sql::ViewText& text, absl::Span<const ResultColumn> columns, absl::string_view catalog,
                v1::Table& table) {
  trees::Array listed;
  for (const ResultColumn& column : columns)
    listed.push_back(trees::Object{{"name", column.name}, {"type", column.type}});
  // Athena runs a view with its reader's rights, so it needs no owner.
  const trees::Object view{{"originalSql", text.query},
                           {"catalog", std::string(catalog)},
                           {"schema", text.database},
                           {"columns", std::move(listed)},
                           {"runAsInvoker", true}};
  table.set_view_original_text(
      absl::StrCat("/* Presto View: ", absl::Base64Escape(boost::json::serialize(view)), " */"));
  table.set_table_type("VIRTUAL_VIEW");
  (*table.mutable_parameters())["presto_view"] = "true";
  (*table.mutable_parameters())["comment"] = "Presto View";
  table.clear_description();  // Trino puts it in the place of that comment, and then reads the view as a table.
}

absl::Status ShowStoredView(const Reading& reading, v1::Table& view) {
  const std::string name = absl::StrCat(view.database_name(), ".", view.name());
  const absl::StatusOr<lake::StoredView> stored = lake::StoredViewOf(view);
  if (!stored.ok()) return InvalidView(view, stored.status());
  std::vector<ResultColumn> columns;
  for (const lake::ViewColumn& column : stored->columns) columns.push_back({column.name, column.trino_type});
  if (columns.empty()) columns = ColumnsFoundFor(reading.running, view);
  if (columns.empty()) {
    return OurLimit(absl::StrCat("The view ", name, kLacksColumns), "Run its CREATE OR REPLACE VIEW again.");
  }
  const bool is_own = sql::Unmark(view.database_name()).catalog_id.empty();
  const absl::StatusOr<std::string> query =
      is_own ? TranslateView(reading, *stored, view)
             : OurLimit(absl::StrCat("gluepot reads no view in another account's catalog, such as ", name,
                                     ", since it is not known whose tables Athena would read for it."));
  if (!query.ok() && reading.running.Reads({view.database_name(), view.name()}))
    return InvalidView(view, query.status());
  // One that cannot run is still listed in information_schema. Trino can run nothing in place of its query.
  ShowAsView({query.value_or("") + sql::CommentWithOriginal(stored->text.query), stored->text.database}, columns,
             reading.catalog, view);
  return absl::OkStatus();
}

std::optional<sql::QualifiedName> ViewRefusedForItsColumns(const absl::Status& error) {
  absl::string_view name = error.message();
  if (!absl::ConsumePrefix(&name, "GLUEPOT_LIMIT: The view ") || !absl::ConsumeSuffix(&name, kLacksColumns))
    return std::nullopt;
  const size_t dot = name.find('.');
  return sql::QualifiedName{std::string(name.substr(0, dot)), std::string(name.substr(dot + 1))};
}

}  // namespace gluepot::athena
