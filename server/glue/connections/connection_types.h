// Connection types: Glue's connectors, which gluepot knows only by name, and the REST types that callers register.
#pragma once

#include "gluepot/v1/connection_type.pb.h"
#include "server/catalog/catalog.h"
#include "server/glue/connections/connection_type_names.h"
#include "server/glue/object_kinds.h"

namespace gluepot::glue {

using RegisteredType = catalog::NamedObject<v1::RegisteredConnectionType, kConnectionTypeKind>;

absl::StatusOr<v1::RegisterConnectionTypeResponse> RegisterConnectionType(const catalog::Call& call,
                                                                          v1::RegisterConnectionTypeRequest& request);
absl::StatusOr<v1::DescribeConnectionTypeResponse> DescribeConnectionType(const catalog::Call& call,
                                                                          v1::DescribeConnectionTypeRequest& request);
absl::StatusOr<catalog::Encoded<v1::ListConnectionTypesResponse>> ListConnectionTypes(
    const catalog::Call& call, v1::ListConnectionTypesRequest& request);
absl::StatusOr<v1::DeleteConnectionTypeResponse> DeleteConnectionType(const catalog::Call& call,
                                                                      v1::DeleteConnectionTypeRequest& request);

// Refuses a type that is neither Glue's nor registered.
absl::Status CheckConnectionType(const catalog::ReadTransaction& transaction, absl::string_view type);

}  // namespace gluepot::glue
