// The registries of the Schema Registry.
#pragma once

#include "gluepot/v1/registry.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::glue {

absl::StatusOr<v1::CreateRegistryResponse> CreateRegistry(const catalog::Call& call,
                                                          v1::CreateRegistryRequest& request);
absl::StatusOr<v1::GetRegistryResponse> GetRegistry(const catalog::Call& call, v1::GetRegistryRequest& request);
absl::StatusOr<catalog::Encoded<v1::ListRegistriesResponse>> ListRegistries(const catalog::Call& call,
                                                                            v1::ListRegistriesRequest& request);
absl::StatusOr<v1::UpdateRegistryResponse> UpdateRegistry(const catalog::Call& call,
                                                          v1::UpdateRegistryRequest& request);
absl::StatusOr<v1::DeleteRegistryResponse> DeleteRegistry(const catalog::Call& call,
                                                          v1::DeleteRegistryRequest& request);

}  // namespace gluepot::glue
