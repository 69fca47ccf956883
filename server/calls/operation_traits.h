// What faults, policies and the logs need to know about an operation of AWS's.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

namespace google::protobuf {
class Message;
}

namespace gluepot::catalog {
struct Call;
struct ObjectKind;
}  // namespace gluepot::catalog

namespace gluepot::calls {

// As IAM names them, in actions and in ARNs.
inline constexpr absl::string_view kGlueService = "glue";
inline constexpr absl::string_view kAthenaService = "athena";
inline constexpr absl::string_view kLakeFormationService = "lakeformation";

// What a call needs permission on. A database, table or function needs its ancestors too.
enum class Scope {
  kCatalog,
  kDatabase,  // If the request names one.
  kDatabaseAndContents,
  kTable,  // Or each of several.
  kFunction,
  kResourceArn,
  kObject,      // Of Traits::kind. Or each of several.
  kEverything,  // Only the resource "*" allows it.
  kLookedUp,    // By Traits::look_up.
};

enum class Effect {
  kReads,
  kWrites,
  kCommits,  // Writes, and Glue's API model lets it fail with ConcurrentModificationException.
};

// A listing of these leaves out those that the caller has no permission on.
enum class Listed { kNothing, kDatabases, kTables, kFunctions, kObjects };

// Whether clients may rely on the order of a listing.
enum class Order { kAny, kFixed, kIfSortCriteria };

// What an operation starts, which a fault can keep from finishing.
enum class Starts { kNothing, kIndex, kCrawl };

// The most that an operation can delete. One that can replace the values or the keys of partitions counts as deleting
// them.
enum class Deletes { kNothing, kPartitions, kTables };

struct Traits {
  // In faults and logs: GetDatabase for Glue's, and athena:GetDatabase for another service's.
  std::string Name() const {
    return service == kGlueService ? std::string(operation) : absl::StrCat(service, ":", operation);
  }

  Scope scope;
  Effect effect;
  // The member that names the scope's resource, if it is not database_name, table_name or function_name.
  absl::string_view named_by;
  const catalog::ObjectKind* kind = nullptr;
  Listed listed = Listed::kNothing;
  int listed_by = 0;  // For kObjects, which are of `kind`: the number of the member that holds an item's name.
  Order order = Order::kAny;
  absl::string_view action_instead;  // If the IAM action is not the operation's name.
  absl::string_view action_too;
  Starts starts = Starts::kNothing;
  Deletes deletes = Deletes::kNothing;
  absl::string_view quota;          // What it adds to, as Glue names it, if that can be used up.
  bool batches_partitions = false;  // Its request is a BatchCreatePartitionRequest.
  // Gives the ends of the ARNs that a request is about.
  absl::StatusOr<std::vector<std::string>> (*look_up)(const catalog::Call&, const google::protobuf::Message&) = nullptr;
  // Its row fills these in.
  absl::string_view service = kGlueService;
  absl::string_view operation;
};

}  // namespace gluepot::calls
