// NextToken. One that cannot be honoured is refused with InvalidInputException, never restarted.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "storage/key_layout.h"

namespace gluepot::catalog {

// Where the next page starts.
struct PagePosition {
  std::string resume_at;
  storage::Id index_id = 0;
};

// `listing` holds all that must stay the same from page to page. An empty token is the start.
std::string EncodePageToken(absl::string_view listing, const PagePosition& position);
absl::StatusOr<PagePosition> DecodePageToken(absl::string_view listing, absl::string_view token);

}  // namespace gluepot::catalog
