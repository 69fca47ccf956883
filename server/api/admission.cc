#include "server/api/admission.h"

#include <vector>

#include "absl/strings/str_split.h"
#include "server/aids/policies/authorization.h"
#include "server/api/backend.h"
#include "server/catalog/sharing.h"
#include "server/glue/object_kinds.h"
#include "server/lake_formation/resources.h"

namespace gluepot::api {
namespace {

// Whether it is about databases, tables, functions or connections. Iceberg's clients begin with GetCatalog.
bool CrossesAccounts(const calls::Traits& traits) {
  using enum calls::Scope;
  if (traits.service != calls::kGlueService) return false;
  if (traits.scope == kCatalog) return traits.listed != calls::Listed::kNothing || traits.operation == "GetCatalog";
  if (traits.scope == kObject) return traits.kind == &glue::kConnectionKind;
  return traits.scope != kEverything && traits.scope != kLookedUp;
}

// Empty unless the ARN is of something that can be shared. ParseArn refuses the other foreign ones.
std::string SharedAccountIn(const std::string& arn, const std::string& region) {
  enum Part { kRegion = 3, kAccount, kResource, kPartCount };
  const std::vector<std::string> parts = absl::StrSplit(arn, absl::MaxSplits(':', kResource));
  const bool is_shared =
      parts.size() == kPartCount && parts[kRegion] == region && aids::IsCatalogResource(parts[kResource]);
  return is_shared ? parts[kAccount] : "";
}

}  // namespace

std::string CatalogNamedBy(const Operation& operation, const google::protobuf::Message& request,
                           const std::string& region) {
  return operation.traits && operation.traits->scope == calls::Scope::kResourceArn
             ? SharedAccountIn(calls::TextField(request, "resource_arn"), region)
             : calls::TextField(request, "catalog_id");
}

absl::Status EnterCatalog(const catalog::Call& call, const Operation& operation, const std::string& named,
                          catalog::Caller& caller) {
  const std::optional<calls::Traits>& traits = operation.traits;
  if (!traits) return catalog::CheckCatalogId(call, named);
  if (operation.IsOf(calls::kLakeFormationService)) RETURN_IF_ERROR(lake_formation::CheckOwnCatalog(caller, named));
  if (!named.empty() && named != caller.account) {
    ASSIGN_OR_RETURN(caller, catalog::CallerIn(call, named));
  }
  if (caller.guest_account.empty() || CrossesAccounts(*traits)) return absl::OkStatus();
  if (!operation.IsOf(calls::kGlueService)) {
    const std::string action = traits->Name();
    return catalog::NotAuthorized(caller, action, "*", catalog::BecauseNoPolicy("resource", action),
                                  "Only Glue's calls cross accounts. Send this one to the key's own account.");
  }
  return catalog::NeverShared(caller, call.operation);
}

aids::PolicyGuard GuardOf(Backend& backend, const aids::AccessPolicy* policy, const catalog::Call& call,
                          const Operation& operation, const calls::Subject& subject,
                          const google::protobuf::Message& request) {
  const std::optional<calls::Traits>& traits = operation.traits;
  const calls::Effect effect = traits ? traits->effect : calls::Effect::kReads;
  aids::Needs needs =
      traits ? aids::NeedsOf(*traits, subject, request) : aids::Needs{.actions = operation.needs(request).actions};
  const auto kind_of = [service = needs.service](absl::string_view type) { return glue::KindInArn(service, type); };
  return {aids::FactsOf(policy, call, effect, request, kind_of), std::move(needs), call.caller,
          backend.resource_policies};
}

}  // namespace gluepot::api
