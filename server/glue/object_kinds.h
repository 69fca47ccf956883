#pragma once

#include "server/catalog/named_objects.h"

namespace gluepot::glue {

extern const catalog::ObjectKind kClassifierKind;
extern const catalog::ObjectKind kConnectionKind;
extern const catalog::ObjectKind kConnectionTypeKind;
extern const catalog::ObjectKind kCrawlerKind;
extern const catalog::ObjectKind kRegistryKind;
extern const catalog::ObjectKind kSchemaKind;

// Every kind of named object, in the order of an export. Tags, export and import loop over these.
inline constexpr const catalog::ObjectKind* kObjectKinds[] = {&kClassifierKind, &kCrawlerKind,  &kConnectionTypeKind,
                                                              &kConnectionKind, &kRegistryKind, &kSchemaKind};

}  // namespace gluepot::glue
