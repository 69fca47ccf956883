// From what a caller says of a connection to what is stored.
#pragma once

#include "absl/status/statusor.h"
#include "gluepot/v1/connection.pb.h"

namespace gluepot::glue {

// Leaves out the credentials in AuthenticationConfiguration, which no call of Glue returns. No refusal quotes a value.
absl::StatusOr<v1::Connection> DefineConnection(v1::ConnectionInput input);

// The part of DefineConnection's checks that TestConnection makes too.
absl::Status CheckAuthentication(const v1::AuthenticationConfigurationInput& input);

// 2 for what Glue calls a unified connection, and else 1.
int ConnectionSchemaVersion(const std::string& type, bool has_authentication);

}  // namespace gluepot::glue
