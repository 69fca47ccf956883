#include "server/glue/connections/connection_type_names.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"

namespace gluepot::glue {

absl::Status CheckConnectionTypeName(absl::string_view type) {
  if (absl::c_linear_search(kClassicConnectionTypes, type) || absl::c_linear_search(kConnectorTypes, type) ||
      absl::StartsWith(type, kRegisteredTypePrefix)) {
    return absl::OkStatus();
  }
  return GlueError(kInvalidInput, absl::StrCat("Unknown ConnectionType '", type, "'"),
                   "Use JDBC, KAFKA, MONGODB, NETWORK, MARKETPLACE, CUSTOM, or one that ListConnectionTypes shows.");
}

}  // namespace gluepot::glue
