#include "server/catalog/defaults.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "server/catalog/names.h"

namespace gluepot::catalog {

double Now() { return static_cast<double>(absl::ToUnixSeconds(absl::Now())); }

void FoldColumnNames(google::protobuf::RepeatedPtrField<v1::Column>& columns) {
  const auto may_fold = [](char byte) { return (byte >= 'A' && byte <= 'Z') || (byte & 0x80) != 0; };
  for (v1::Column& column : columns) {
    if (std::ranges::any_of(column.name(), may_fold)) column.set_name(FoldName(column.name()));
  }
}

void FillDefaults(v1::StorageDescriptor& descriptor) {
  FoldColumnNames(*descriptor.mutable_columns());
  descriptor.set_compressed(descriptor.compressed());
  descriptor.set_number_of_buckets(descriptor.number_of_buckets());
  descriptor.set_stored_as_sub_directories(descriptor.stored_as_sub_directories());
}

}  // namespace gluepot::catalog
