#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace gluepot::catalog {

// How a GetPartitions page was read.
struct ScanReport {
  absl::string_view access;  // As ExplainPartitions names it.
  std::string index_name;
  int64_t examined = 0;
  int64_t returned = 0;
  bool glue_would_scan = false;
  bool is_next_page = false;
  // The table's id, if the filter could get a warning.
  std::optional<uint64_t> table_to_sample;
  bool is_elsewhere = false;  // A link led to another account or region.
};

// An encoded response, with what the logs say of it.
struct Reply {
  std::string bytes;
  std::optional<ScanReport> scan;
  absl::Status setback;  // What went wrong although the call succeeded. Only the logs show it.
  int64_t left_out = 0;  // Items of a listing that the caller may not see. Only the logs show it.
};

}  // namespace gluepot::catalog
