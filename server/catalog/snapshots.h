// A snapshot is a catalog that no account and region points at. Saving and restoring both copy, and then commit one
// pointer, so each is atomic and holds up writers only for that commit.
#pragma once

#include <string>
#include <vector>

#include "gluepot/v1/snapshot.pb.h"
#include "server/catalog/catalog.h"

namespace gluepot::catalog {

absl::StatusOr<v1::SaveSnapshotResponse> SaveSnapshot(const Call& call, v1::SaveSnapshotRequest& request);
absl::StatusOr<v1::RestoreSnapshotResponse> RestoreSnapshot(const Call& call, v1::RestoreSnapshotRequest& request);
absl::StatusOr<Encoded<v1::ListSnapshotsResponse>> ListSnapshots(const Call& call, v1::ListSnapshotsRequest& request);
absl::StatusOr<v1::DeleteSnapshotResponse> DeleteSnapshot(const Call& call, v1::DeleteSnapshotRequest& request);

struct SavedCatalog {
  Caller caller;
  std::string name;
  storage::Id id = 0;
};

// Of all accounts and regions.
absl::StatusOr<std::vector<SavedCatalog>> AllSnapshots(const storage::View& view);

}  // namespace gluepot::catalog
