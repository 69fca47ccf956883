#include "server/api/operation_traits.h"

#include "absl/strings/str_cat.h"

namespace gluepot::api {
namespace {

using enum Scope;
using enum Effect;

constexpr Traits kTraits[] = {
    {"CreateDatabase", kDatabase, kCommits},
    {"GetDatabase", kDatabase, kReads},
    {"GetDatabases", kCatalog, kReads, Listed::kDatabases},
    {"UpdateDatabase", kDatabase, kCommits},
    {"DeleteDatabase", kDatabaseAndContents, kCommits},

    {"CreateTable", kTable, kCommits},
    {"GetTable", kTable, kReads},
    {"GetTables", kDatabase, kReads, Listed::kTables},
    {"UpdateTable", kTable, kCommits},
    {"DeleteTable", kTable, kCommits},
    {"BatchDeleteTable", kTable, kCommits},
    {"SearchTables", kCatalog, kReads, Listed::kTables},

    {"CreatePartition", kTable, kWrites},
    {"GetPartition", kTable, kReads},
    {"GetPartitions", kTable, kReads},
    {"UpdatePartition", kTable, kWrites},
    {"DeletePartition", kTable, kWrites},
    {"BatchCreatePartition", kTable, kCommits},
    {"BatchGetPartition", kTable, kReads},
    {"BatchUpdatePartition", kTable, kCommits},
    {"BatchDeletePartition", kTable, kCommits},

    // The AWS CDK grants UpdateTable as well to the role that creates and deletes its indexes.
    {.operation = "CreatePartitionIndex", .scope = kTable, .effect = kWrites, .action_too = "UpdateTable"},
    {.operation = "DeletePartitionIndex", .scope = kTable, .effect = kWrites, .action_too = "UpdateTable"},
    {"GetPartitionIndexes", kTable, kReads},

    {"GetTableVersion", kTable, kReads},
    {"GetTableVersions", kTable, kReads},
    {"DeleteTableVersion", kTable, kWrites},
    {"BatchDeleteTableVersion", kTable, kWrites},

    // Glue's API reference names these actions.
    {"UpdateColumnStatisticsForTable", kTable, kWrites, Listed::kNothing, "UpdateTable"},
    {"GetColumnStatisticsForTable", kTable, kReads, Listed::kNothing, "GetTable"},
    {"DeleteColumnStatisticsForTable", kTable, kWrites, Listed::kNothing, "DeleteTable"},
    {"UpdateColumnStatisticsForPartition", kTable, kWrites, Listed::kNothing, "UpdatePartition"},
    {"GetColumnStatisticsForPartition", kTable, kReads, Listed::kNothing, "GetPartition"},
    {"DeleteColumnStatisticsForPartition", kTable, kWrites, Listed::kNothing, "DeletePartition"},

    {"CreateUserDefinedFunction", kFunction, kWrites},
    {"GetUserDefinedFunction", kFunction, kReads},
    {"UpdateUserDefinedFunction", kFunction, kWrites},
    {"DeleteUserDefinedFunction", kFunction, kWrites},
    {"GetUserDefinedFunctions", kDatabase, kReads, Listed::kFunctions},

    {"CreateCrawler", kCrawler, kWrites},
    {"GetCrawler", kCrawler, kReads},
    {"GetCrawlers", kEverything, kReads},
    {"ListCrawlers", kEverything, kReads},
    {"BatchGetCrawlers", kCrawler, kReads},
    {"UpdateCrawler", kCrawler, kWrites},
    {"DeleteCrawler", kCrawler, kWrites},
    {"StartCrawler", kCrawler, kWrites},
    {"StopCrawler", kCrawler, kWrites},

    {"TagResource", kResourceArn, kWrites},
    {"UntagResource", kResourceArn, kWrites},
    {"GetTags", kResourceArn, kReads},

    {"PutResourcePolicy", kCatalog, kWrites},
    {"GetResourcePolicy", kCatalog, kReads},
    {"GetResourcePolicies", kCatalog, kReads},
    {"DeleteResourcePolicy", kCatalog, kWrites},
    {"PutDataCatalogEncryptionSettings", kCatalog, kWrites},
    {"GetDataCatalogEncryptionSettings", kCatalog, kReads},
    {"GetCatalogImportStatus", kCatalog, kReads},
};

}  // namespace

absl::StatusOr<Traits> TraitsOf(absl::string_view operation) {
  for (const Traits& traits : kTraits) {
    if (traits.operation == operation) return traits;
  }
  return absl::InternalError(absl::StrCat(operation, " has no row in server/api/operation_traits.cc"));
}

}  // namespace gluepot::api
