#include "server/calls/needs.h"

namespace gluepot::calls {

catalog::Need NeedOf(const Traits& traits) {
  using enum catalog::Need::On;
  const absl::string_view operation = traits.operation;
  if (traits.service == kLakeFormationService || traits.listed == Listed::kFunctions) return {};
  if (traits.service == kAthenaService || traits.listed == Listed::kTables) return {kTable, catalog::kDescribe};
  if (traits.listed == Listed::kDatabases) return {kDatabase, catalog::kDescribe};
  const absl::string_view permission = traits.effect == Effect::kReads ? catalog::kDescribe : "ALTER";
  switch (traits.scope) {
    case Scope::kDatabase:
      if (operation == "CreateDatabase") return {kCatalog, "CREATE_DATABASE"};
      return {kDatabase, permission};
    case Scope::kDatabaseAndContents:
      return {kDatabase, "DROP"};
    case Scope::kTable:
      if (operation == "CreateTable") return {kDatabase, "CREATE_TABLE"};
      if (traits.deletes == Deletes::kTables) return {kTable, "DROP"};
      return {kTable, permission};
    default:
      if (operation == "BatchGetTableOptimizer") return {kTable, permission};
      return {};
  }
}

}  // namespace gluepot::calls
