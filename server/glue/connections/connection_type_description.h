// A registered connection type, in the shapes that Glue shows it in.
#pragma once

#include <vector>

#include "gluepot/v1/connection_type.pb.h"

namespace gluepot::glue {

v1::DescribeConnectionTypeResponse DescribeRegisteredType(const v1::RegisteredConnectionType& type);
v1::ConnectionTypeBrief BriefOfRegisteredType(const v1::RegisteredConnectionType& type);

// At any depth of a registered type, or of a part of one.
std::vector<const v1::ConnectorProperty*> ConnectorPropertiesIn(const google::protobuf::Message& part);

}  // namespace gluepot::glue
