#include "proto/fixture_files/path_order.h"

#include <algorithm>
#include <utility>

namespace gluepot::codec {
namespace {

// Pads each number with zeros. An underscore comes before a dot, so that V1__a precedes V1.1__b.
std::string OrderOfPath(const std::string& path) {
  constexpr size_t kDigits = 20;
  std::string order;
  for (size_t start = 0; start < path.size();) {
    const size_t digits = std::min(path.find_first_not_of("0123456789", start), path.size()) - start;
    if (digits > 0) {
      order.append(kDigits - std::min(digits, kDigits), '0').append(path, start, digits);
    } else {
      order += path[start] == '_' ? ' ' : path[start];
    }
    start += std::max<size_t>(digits, 1);
  }
  return order;
}

}  // namespace

void SortPaths(std::vector<std::string>& paths) {
  std::ranges::sort(paths, {}, [](const std::string& path) { return std::pair(OrderOfPath(path), path); });
}

}  // namespace gluepot::codec
