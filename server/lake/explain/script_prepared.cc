#include "server/lake/explain/script_prepared.h"

#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "server/lake/explain/query_text.h"

namespace gluepot::lake {

ScriptPrepared::ScriptPrepared(absl::Span<const absl::string_view> statements) : statements_(statements) {
  using Verb = sql::PreparedCommand::Verb;
  std::map<std::string, size_t> by_name;
  for (size_t i = 0; i < statements.size(); ++i) {
    if (!sql::IsPreparedCommand(statements[i])) continue;
    const absl::StatusOr<sql::PreparedCommand> command = sql::ReadPreparedCommand(statements[i], {});
    if (!command.ok()) continue;
    if (command->verb == Verb::kPrepare) {
      by_name[command->name] = i;
    } else if (command->verb == Verb::kDeallocate) {
      by_name.erase(command->name);
    } else if (const auto prepare = by_name.find(command->name); prepare != by_name.end()) {
      prepare_of_execute_[i] = prepare->second;
      executed_.insert(prepare->second);
    }
  }
}

absl::StatusOr<std::string> ScriptPrepared::QueryOf(size_t index, const sql::PreparedCommand& execute) const {
  const auto found = prepare_of_execute_.find(index);
  if (found == prepare_of_execute_.end()) {
    return GlueError(kInvalidInput, absl::StrCat("The script has no prepared statement ", execute.name, " here."),
                     "Put its PREPARE before the EXECUTE, in the same file.");
  }
  ASSIGN_OR_RETURN(const sql::PreparedCommand prepare, sql::ReadPreparedCommand(statements_[found->second], {}));
  if (!execute.has_using) return prepare.statement;
  return WithEachValue(prepare.statement, execute.parameters);
}

}  // namespace gluepot::lake
