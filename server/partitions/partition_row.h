// A partition is stored as the bytes of its gluepot.v1.Partition, in two pieces. Its columns and formats are a part,
// which it shares with all of its table's partitions that have the same. The rest is its row, behind the id of that
// part.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "gluepot/v1/partition.pb.h"
#include "server/catalog/caller.h"
#include "server/catalog/names.h"

namespace gluepot::partitions {

using PartitionValues = google::protobuf::RepeatedPtrField<std::string>;

// What identifies a partition within its table. Refuses values that are too long for Glue.
absl::StatusOr<std::string> EncodeValues(const PartitionValues& values);

// Glue's words for a missing partition, in the calls that name it.
std::string NamedPartitionNotFound(const PartitionValues& values);

// The whole Partition. Fills Glue's defaults into `input` on the way.
std::string EncodePartition(const catalog::Caller& caller, const catalog::TableName& table, v1::PartitionInput& input,
                            double creation_time);

// 0 stands for no part.
using PartId = uint64_t;

// Both are fields of a StorageDescriptor.
struct Part {
  // `bytes` must outlive the result.
  static Part Of(absl::string_view bytes);

  absl::string_view columns;
  absl::string_view formats;
};

// Appends the fields that go into a part to `part`, and returns the Partition without them.
std::string SplitOffPart(absl::string_view partition, std::string& part);
std::string MakeRow(PartId part, absl::string_view rest);

// Removes the part's id from the start of `row`, which leaves a Partition.
PartId ConsumePartId(absl::string_view& row);
double CreationTimeOf(absl::string_view row);

// The reverse of SplitOffPart.
void JoinPart(absl::string_view rest, const Part& part, std::string& partition);

}  // namespace gluepot::partitions
