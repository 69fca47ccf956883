#include "server/athena/determinism.h"

#include <algorithm>
#include <vector>

#include "absl/algorithm/container.h"
#include "server/lake/views.h"
#include "server/sql/engine/token_list.h"

namespace gluepot::athena {
namespace {

constexpr absl::string_view kChangingFunctions[] = {"rand", "random", "shuffle", "uuid", "now"};
constexpr absl::string_view kChangingWords[] = {"CURRENT_DATE",      "CURRENT_TIME",   "CURRENT_TIMESTAMP",
                                                "LOCALTIME",         "LOCALTIMESTAMP", "TABLESAMPLE BERNOULLI",
                                                "TABLESAMPLE SYSTEM"};

bool StartsWhatChanges(const sql::TokenList& tokens, size_t i) {
  if (tokens.IsName(i) && tokens[i + 1].Is("(") && absl::c_linear_search(kChangingFunctions, tokens.Name(i)))
    return true;
  return absl::c_any_of(kChangingWords, [&](absl::string_view words) { return tokens.Has(i, words); });
}

// LIMIT is not reserved, so it may also be a column's name.
bool StartsRowLimit(const sql::TokenList& tokens, size_t i) {
  if (tokens.Has(i, "FETCH FIRST") || tokens.Has(i, "FETCH NEXT")) return true;
  return tokens[i].Is("LIMIT") && (tokens[i + 1].kind == sql::Token::Kind::kNumber || tokens[i + 1].Is("?"));
}

bool IsDeterministicText(absl::string_view text) {
  const absl::StatusOr<sql::TokenList> tokens = sql::TokenList::Read(text, text);
  if (!tokens.ok()) return false;
  std::vector<bool> is_ordered = {false};  // For each bracket that is open.
  for (size_t i = 0; i < tokens->size(); ++i) {
    if ((*tokens)[i].Is("(")) is_ordered.push_back(false);
    if ((*tokens)[i].Is(")")) is_ordered.pop_back();
    if (tokens->Has(i, "ORDER BY")) is_ordered.back() = true;
    if (StartsWhatChanges(*tokens, i) || (StartsRowLimit(*tokens, i) && !is_ordered.back())) return false;
  }
  return true;
}

}  // namespace

bool IsDeterministic(const sql::EngineStatement& statement) {
  return IsDeterministicText(statement.text) &&
         std::ranges::all_of(statement.parameters,
                             [](const sql::Parameter& each) { return IsDeterministicText(each.sql); });
}

bool AreViewsDeterministic(const QueryReads& reads) {
  return std::ranges::all_of(reads.tables, [](const TableRead& table) {
    const absl::StatusOr<sql::ViewText> view = lake::ViewTextOf(table.definition);
    return !view.ok() || IsDeterministicText(view->query);
  });
}

}  // namespace gluepot::athena
