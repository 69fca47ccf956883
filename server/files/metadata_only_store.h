#pragma once

#include <memory>
#include <string>

#include "server/files/object_store.h"

namespace gluepot::files {

// A store with no way to anyone's files. It keeps in memory the files of Iceberg's metadata that are put in it. All
// else fails with `cause` and `cure`, so that no listing is taken for an empty folder.
std::unique_ptr<const ObjectStore> OpenMetadataOnlyStore(std::string cause, std::string cure);

}  // namespace gluepot::files
