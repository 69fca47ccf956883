// What Glue fills in and normalises when it stores a definition.
#pragma once

#include "gluepot/v1/common.pb.h"

namespace gluepot::catalog {

// Glue's own times are whole seconds since the epoch.
double Now();

void FoldColumnNames(google::protobuf::RepeatedPtrField<v1::Column>& columns);

// Clients read these members without checking that they are there.
void FillDefaults(v1::StorageDescriptor& descriptor);

}  // namespace gluepot::catalog
