#include "server/api/rows/row.h"
#include "server/lake_formation/locations.h"
#include "server/lake_formation/permission_listing.h"
#include "server/lake_formation/permissions.h"
#include "server/lake_formation/settings.h"
#include "server/lake_formation/tag_assignments.h"
#include "server/lake_formation/tags.h"

namespace gluepot::api {
namespace {

using enum calls::Scope;
using enum calls::Effect;

// Lake Formation's actions take no resource but "*".
template <auto kHandler>
Operation LakeFormationRow(calls::Effect effect) {
  return Row<kHandler>({.scope = kEverything, .effect = effect, .service = calls::kLakeFormationService});
}

}  // namespace

std::vector<Operation> LakeFormationRows() {
  return {
      LakeFormationRow<lake_formation::GetDataLakeSettings>(kReads),
      LakeFormationRow<lake_formation::PutDataLakeSettings>(kWrites),
      LakeFormationRow<lake_formation::GetDataLakePrincipal>(kReads),
      LakeFormationRow<lake_formation::GrantPermissions>(kCommits),
      LakeFormationRow<lake_formation::RevokePermissions>(kCommits),
      LakeFormationRow<lake_formation::BatchGrantPermissions>(kWrites),
      LakeFormationRow<lake_formation::BatchRevokePermissions>(kWrites),
      LakeFormationRow<lake_formation::ListPermissions>(kReads),

      LakeFormationRow<lake_formation::RegisterResource>(kWrites),
      LakeFormationRow<lake_formation::DeregisterResource>(kWrites),
      LakeFormationRow<lake_formation::DescribeResource>(kReads),
      LakeFormationRow<lake_formation::UpdateResource>(kWrites),
      LakeFormationRow<lake_formation::ListResources>(kReads),
      LakeFormationRow<lake_formation::CreateLFTag>(kWrites),
      LakeFormationRow<lake_formation::GetLFTag>(kReads),
      LakeFormationRow<lake_formation::UpdateLFTag>(kWrites),
      LakeFormationRow<lake_formation::DeleteLFTag>(kWrites),
      LakeFormationRow<lake_formation::ListLFTags>(kReads),
      LakeFormationRow<lake_formation::AddLFTagsToResource>(kWrites),
      LakeFormationRow<lake_formation::RemoveLFTagsFromResource>(kWrites),
      LakeFormationRow<lake_formation::GetResourceLFTags>(kReads),
      LakeFormationRow<lake_formation::SearchDatabasesByLFTags>(kReads),
      LakeFormationRow<lake_formation::SearchTablesByLFTags>(kReads),
  };
}

}  // namespace gluepot::api
