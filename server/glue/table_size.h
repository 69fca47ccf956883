#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace gluepot::glue {

// Refuses a serialized table that is over Glue's cap on a table's metadata, which applies after compression.
absl::Status CheckTableSize(absl::string_view definition);

}  // namespace gluepot::glue
