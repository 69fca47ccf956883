// The table of `gluepot generate` and the benchmark. Partitions are numbered from 0 in the order of their values:
// each day from 2000-01-01 on has 16 regions of 24 hours.
#pragma once

#include <cstdint>
#include <string>

#include "gluepot/v1/table.pb.h"

namespace gluepot::synthetic {

inline constexpr int64_t kHours = 24;
inline constexpr int64_t kRegions = 16;
inline constexpr int64_t kPartitionsPerDay = kHours * kRegions;
inline constexpr int64_t kMaxPartitions = 1'000'000'000;  // Years keep to four digits.
inline constexpr int kColumns = 20;
inline constexpr int kBatchSize = 100;  // The most that BatchCreatePartition takes.

struct Partition {
  std::string dt;
  std::string region;
  std::string hour;

  std::string Location() const;
};

Partition PartitionAt(int64_t number);

v1::StorageDescriptor DescriptorAt(const std::string& location);

// With the keys dt, region and hour, and the index by_region_dt.
v1::CreateTableRequest TableRequest(const std::string& database, const std::string& table);

}  // namespace gluepot::synthetic
