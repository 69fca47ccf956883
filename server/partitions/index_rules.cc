#include "server/partitions/index_rules.h"

#include <optional>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "gluepot/v1/common.pb.h"
#include "proto/status_macros.h"
#include "server/catalog/errors.h"
#include "server/catalog/limits.h"
#include "server/filter/key_type.h"
#include "storage/key_layout.h"

namespace gluepot::partitions {
namespace {

using internal::IndexRecord;
using internal::KeyRecord;
using internal::TableRecord;

constexpr absl::string_view kWaitHint = "Poll GetPartitionIndexes until it has finished.";

std::optional<int> PositionOf(const KeyRecords& keys, const std::string& name) {
  const auto key = absl::c_find_if(keys, [&](const KeyRecord& candidate) { return candidate.name() == name; });
  return key == keys.end() ? std::nullopt : std::optional<int>(key - keys.begin());
}

bool CountsTowardsLimit(const IndexRecord& index) { return index.state() != IndexRecord::FAILED; }

absl::Status ResolveKeys(const v1::PartitionIndex& request, const KeyRecords& table_keys, IndexRecord& index) {
  std::vector<std::string> unknown;
  for (const std::string& name : request.keys()) {
    const std::optional<int> position = PositionOf(table_keys, FoldName(name));
    if (!position) {
      unknown.push_back(name);
    } else if (absl::c_linear_search(index.positions(), *position)) {
      return GlueError(kInvalidInput, absl::StrCat("Index key ", name, " is repeated"), "Name each key once.");
    } else {
      index.add_positions(*position);
      *index.add_keys() = table_keys[*position];
    }
  }
  if (unknown.empty()) return absl::OkStatus();
  return GlueError(
      kInvalidInput,
      absl::StrCat("IndexKeys not a part of PartitionColumns. Verify the indexKeys : ", catalog::Bracketed(unknown)),
      absl::StrCat("The table's partition keys are ", KeyNames(table_keys), "."));
}

absl::Status CheckKeyTypes(const IndexRecord& index) {
  for (const KeyRecord& key : index.keys()) {
    if (filter::IsIndexable(filter::ClassifyType(key.type()))) continue;
    return GlueError(
        kInvalidInput, absl::StrCat("Index key ", key.name(), " has the unsupported type '", key.type(), "'"),
        "An index takes keys of type string, char, varchar, tinyint, smallint, int, bigint, long and date.");
  }
  return absl::OkStatus();
}

absl::Status CheckIsNew(const IndexRecord& index, const TableRecord& table) {
  for (const IndexRecord& other : table.indexes()) {
    if (CountsTowardsLimit(other) && other.name() == index.name()) {
      return GlueError(kAlreadyExists,
                       absl::StrCat("Partition Index ", other.name(), " already exists with the same name."),
                       "Choose another name, or delete that index first.");
    }
  }
  for (const IndexRecord& other : table.indexes()) {
    if (CountsTowardsLimit(other) && absl::c_equal(other.positions(), index.positions())) {
      return GlueError(kAlreadyExists,
                       absl::StrCat("Partition Index ", other.name(), " already exists with the same keys."),
                       "That index already serves the same filters. The same keys in another order are allowed.");
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool IsUnfinished(const IndexRecord& index) {
  return index.state() == IndexRecord::CREATING || index.state() == IndexRecord::DELETING;
}

bool HasUnfinishedIndex(const TableRecord& table) { return absl::c_any_of(table.indexes(), IsUnfinished); }

std::string KeyNames(const KeyRecords& keys) {
  std::vector<std::string> names;
  for (const KeyRecord& key : keys) names.push_back(key.name());
  return catalog::Bracketed(names);
}

absl::Status AddIndex(const v1::PartitionIndex& request, IndexRecord::State state, TableRecord& table) {
  IndexRecord index;
  index.set_id(storage::NewId());
  index.set_name(request.index_name());
  index.set_state(state);
  RETURN_IF_ERROR(ResolveKeys(request, table.keys(), index));
  RETURN_IF_ERROR(CheckKeyTypes(index));
  if (absl::c_count_if(table.indexes(), CountsTowardsLimit) >= catalog::kMaxIndexesPerTable) {
    return GlueError(kResourceNumberLimitExceeded,
                     absl::StrCat("Partition index limit exceeded. Maximum: ", catalog::kMaxIndexesPerTable),
                     "Delete one of the table's indexes first.");
  }
  RETURN_IF_ERROR(CheckIsNew(index, table));
  RETURN_IF_ERROR(CheckNoUnfinishedIndex(table));
  *table.add_indexes() = std::move(index);
  return absl::OkStatus();
}

absl::Status CheckNoUnfinishedIndex(const TableRecord& table) {
  const auto index = absl::c_find_if(table.indexes(), IsUnfinished);
  if (index == table.indexes().end()) return absl::OkStatus();
  return GlueError(kResourceNumberLimitExceeded,
                   absl::StrCat("Index ", index->name(), " is in ", IndexRecord::State_Name(index->state()),
                                " state. Only 1 index can be created or deleted simultaneously per table."),
                   kWaitHint);
}

absl::Status CheckNoBackfill(const TableRecord& table) {
  const auto index = absl::c_find_if(table.indexes(), IsUnfinished);
  if (index == table.indexes().end() || index->state() != IndexRecord::CREATING) return absl::OkStatus();
  return GlueError(kConcurrentModification,
                   absl::StrCat("The table cannot be deleted while index ", index->name(), " is in CREATING state."),
                   kWaitHint);
}

absl::Status CheckKeysSuitIndexes(const TableRecord& table, const KeyRecords& new_keys) {
  for (const IndexRecord& index : table.indexes()) {
    if (!IsMaintained(index)) continue;
    const std::string hint =
        absl::StrCat("UpdateTable replaces the whole definition: send the partition keys ", KeyNames(table.keys()),
                     " again, or first delete the index ", index.name(), ".");
    for (const KeyRecord& key : table.keys()) {
      if (PositionOf(new_keys, key.name())) continue;
      return GlueError(kInvalidInput,
                       absl::StrCat("Partition key ", key.name(),
                                    " cannot be renamed or removed while the table has a partition index"),
                       hint);
    }
    for (const int position : index.positions()) {
      const KeyRecord& key = table.keys(position);
      if (position < new_keys.size() && new_keys[position].name() == key.name() &&
          absl::EqualsIgnoreCase(new_keys[position].type(), key.type())) {
        continue;
      }
      return GlueError(
          kInvalidInput,
          absl::StrCat("The type and position of the indexed partition key ", key.name(), " cannot be changed"), hint);
    }
  }
  return absl::OkStatus();
}

}  // namespace gluepot::partitions
