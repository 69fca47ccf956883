#include "server/api/rows/row.h"

#include <google/protobuf/descriptor.h>

#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace gluepot::api {
namespace {

namespace pb = google::protobuf;

// A row that named no resource would let every policy allow its operation.
void CheckTraits(const calls::Traits& traits, const pb::Descriptor& request) {
  const bool names_one = calls::RequestField(request, traits.named_by).exists();
  const bool is_sound = traits.scope == calls::Scope::kObject ? names_one && traits.kind != nullptr
                                                              : names_one || traits.named_by.empty();
  const bool can_hide = traits.listed != calls::Listed::kObjects || (traits.kind != nullptr && traits.listed_by != 0);
  if (!is_sound || !can_hide)
    throw std::logic_error(absl::StrCat("The row for ", request.name(), " has no sound named_by or kind"));
}

absl::string_view ProtoServiceOf(const std::optional<calls::Traits>& traits) {
  if (!traits) return "gluepot.v1.Admin";
  if (traits->service == calls::kLakeFormationService) return "gluepot.lake_formation_api.LakeFormation";
  return traits->service == calls::kAthenaService ? "gluepot.athena_api.Athena" : "gluepot.v1.Glue";
}

}  // namespace

Operation MakeOperation(const pb::Message& request, std::optional<calls::Traits> traits, decltype(Operation::run) run) {
  const pb::Descriptor& type = *request.GetDescriptor();
  const pb::MethodDescriptor* method = pb::DescriptorPool::generated_pool()->FindMethodByName(
      absl::StrCat(ProtoServiceOf(traits), ".", absl::StripSuffix(type.name(), "Request")));
  if (method == nullptr) throw std::logic_error(absl::StrCat("The row for ", type.name(), " is of the wrong service"));
  if (traits) {
    CheckTraits(*traits, type);
    traits->operation = method->name();
  }
  return {.method = method,
          .request_prototype = &request,
          .traits = traits,
          .subject_fields = calls::SubjectFields(type, traits ? &*traits : nullptr),
          .item_errors = aids::ItemErrors(*method),
          .run = run,
          .deletes = traits ? traits->deletes : calls::Deletes::kNothing};
}

}  // namespace gluepot::api
