// Verdicts on the ways in which one list of columns differs from another.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "gluepot/v1/common.pb.h"
#include "gluepot/v1/drift.pb.h"
#include "server/formats/file_format.h"

namespace gluepot::lake {

formats::Schema SchemaOf(const google::protobuf::RepeatedPtrField<v1::Column>& columns);

struct SchemaRules {
  // Names, in lower case.
  std::set<std::string> required;
  std::set<std::string> ignored;
  bool is_read_right = false;  // A judge of serdes/ has passed the file, so only a required column can fail it.
};

// What `found` has changed, the gravest first. The case of names makes no difference.
std::vector<v1::SchemaChange> CompareSchemas(const formats::Schema& expected, const formats::Schema& found,
                                             const SchemaRules& rules);

}  // namespace gluepot::lake
