// The order in which the files of a folder are read.
#pragma once

#include <string>
#include <vector>

namespace gluepot::codec {

// Numbers are compared by value, so that the migration V2 precedes V10.
void SortPaths(std::vector<std::string>& paths);

}  // namespace gluepot::codec
