#include "server/lake/file_lists.h"

#include <algorithm>
#include <functional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "proto/support/utf8.h"
#include "server/sql/places.h"
#include "server/sql/query/planner_limits.h"
#include "server/sql/tokens.h"

namespace gluepot::lake {
namespace {

// The error is about a query whose second line starts the condition. As for a filter, the hint counts characters.
absl::Status ErrorInCondition(absl::string_view condition, const absl::Status& error) {
  const auto [place, message] = sql::PlacedErrorOf(error);
  std::string hint = Hint(error);
  if (sql::Tokens(condition, sql::Dialect::kTrino).Peek().Is("WHERE"))
    hint = "leave out WHERE; a filter is only the condition.";
  if (place.line > 1) {
    const std::vector<absl::string_view> lines = absl::StrSplit(condition, '\n');
    int64_t character = place.column;
    for (const absl::string_view line : absl::MakeSpan(lines).subspan(0, place.line - 2))
      character += 1 + std::ranges::count_if(line, std::not_fn(IsContinuationByte));
    hint = absl::StrCat("At character ", character, hint.empty() ? "." : ": ", hint);
  }
  return GlueError(kInvalidInput, "In the condition: " + message, hint);
}

}  // namespace

sql::TableShape ShapeOfList(const table_formats::FileList& list) {
  const table_formats::FileList::Description& table = list.description();
  sql::TableShape shape;
  for (const types::Column& column : table.columns)
    shape.columns.push_back({absl::AsciiStrToLower(column.name), types::Spell(column.type)});
  if (table.format == "Iceberg") return shape;
  for (const table_formats::PartitionSpec::Field& field : table.specs[table.current_spec].fields) {
    const auto key = std::ranges::find(shape.columns, field.column, &filter::Key::name);
    shape.keys.push_back(key == shape.columns.end() ? filter::Key{field.name, ""} : *key);
    if (key != shape.columns.end()) shape.columns.erase(key);
  }
  return shape;
}

std::vector<sql::TermDomains> DomainsOfTerms(const table_formats::FileList& list, const sql::Plan& plan, int scan) {
  std::vector<sql::TermDomains> all;
  for (const sql::Term& term : plan.scans[scan].terms) {
    const bool reaches = term.barrier == nullptr && sql::ForeignPart(*term.bound, scan) == nullptr;
    all.push_back(reaches ? sql::DomainsOf(*term.bound, scan, list.description().unzoned)
                          : sql::TermDomains{.may_be_narrower = true});
  }
  return all;
}

bool KeepsListedPartition(sql::Pruner& pruner, const table_formats::PartitionValues& values) {
  std::vector<absl::string_view> texts;
  for (const std::optional<std::string>& value : values)
    texts.push_back(value ? absl::string_view(*value) : filter::kNullMarker);
  return pruner.Keeps(texts);
}

absl::StatusOr<std::vector<table_formats::SpecStages>> WalkFilesWhere(table_formats::FileList& list,
                                                                      absl::string_view condition, absl::Time now,
                                                                      table_formats::FileList::Visitor visit) {
  table_formats::FileQuery query{.needs_values = true};
  if (absl::StripAsciiWhitespace(condition).empty()) return list.Walk(query, std::nullopt, visit);
  const auto find = [&](const auto&) -> absl::StatusOr<sql::TableShape> { return ShapeOfList(list); };
  const absl::StatusOr<sql::Plan> planned =
      sql::PlanQuery(absl::StrCat("SELECT * FROM t WHERE\n", condition), "default", now, find);
  if (!planned.ok()) return ErrorInCondition(condition, planned.status());
  const sql::Plan& plan = *planned;
  if (plan.scans.size() != 1) return GlueError(kInvalidInput, "The condition may not read a table.");
  const std::vector<sql::TermDomains> terms = DomainsOfTerms(list, plan, 0);
  if (std::ranges::any_of(terms, &sql::TermDomains::is_refused)) {
    return GlueError(kInvalidInput, "The condition compares values of different types.",
                     "Write each value in its column's type, as in DATE '2026-07-10'.");
  }
  query.domains = sql::AllowedByAll(terms);
  sql::Pruner pruner(plan, 0, {});
  const auto keeps = [&](const table_formats::PartitionValues& values) { return KeepsListedPartition(pruner, values); };
  return list.Walk(query, table_formats::FileList::PartitionTest(keeps), visit);
}

}  // namespace gluepot::lake
