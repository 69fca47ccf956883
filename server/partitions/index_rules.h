// Glue's rules for which indexes a table may have, and what they forbid.
#pragma once

#include "absl/status/status.h"
#include "gluepot/internal/records.pb.h"

namespace gluepot::v1 {
class PartitionIndex;
}

namespace gluepot::partitions {

using KeyRecords = google::protobuf::RepeatedPtrField<internal::KeyRecord>;

// Whether writers keep the index in step with the table's partitions.
inline bool IsMaintained(const internal::IndexRecord& index) {
  return index.state() == internal::IndexRecord::CREATING || index.state() == internal::IndexRecord::ACTIVE;
}

// Whether it is CREATING or DELETING. A table never has two such indexes.
bool IsUnfinished(const internal::IndexRecord& index);
bool HasUnfinishedIndex(const internal::TableRecord& table);

// The names of `keys`, in brackets.
std::string KeyNames(const KeyRecords& keys);

absl::Status AddIndex(const v1::PartitionIndex& index, internal::IndexRecord::State state,
                      internal::TableRecord& table);

// Only one index is created or deleted at a time.
absl::Status CheckNoUnfinishedIndex(const internal::TableRecord& table);

// A table cannot be deleted while an index of its is CREATING.
absl::Status CheckNoBackfill(const internal::TableRecord& table);

// With an index, no partition key may be renamed, and no indexed one moved or retyped.
absl::Status CheckKeysSuitIndexes(const internal::TableRecord& table, const KeyRecords& new_keys);

}  // namespace gluepot::partitions
