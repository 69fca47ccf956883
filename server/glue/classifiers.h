// Glue's operations on classifiers. server/crawler applies them.
#pragma once

#include "gluepot/v1/classifier.pb.h"
#include "server/catalog/catalog.h"
#include "server/glue/object_kinds.h"

namespace gluepot::glue {

using Classifier = catalog::NamedObject<v1::Classifier, kClassifierKind>;

absl::StatusOr<v1::CreateClassifierResponse> CreateClassifier(const catalog::Call& call,
                                                              v1::CreateClassifierRequest& request);
absl::StatusOr<v1::GetClassifierResponse> GetClassifier(const catalog::Call& call, v1::GetClassifierRequest& request);
absl::StatusOr<catalog::Encoded<v1::GetClassifiersResponse>> GetClassifiers(const catalog::Call& call,
                                                                            v1::GetClassifiersRequest& request);
absl::StatusOr<v1::UpdateClassifierResponse> UpdateClassifier(const catalog::Call& call,
                                                              v1::UpdateClassifierRequest& request);
absl::StatusOr<v1::DeleteClassifierResponse> DeleteClassifier(const catalog::Call& call,
                                                              v1::DeleteClassifierRequest& request);

}  // namespace gluepot::glue
