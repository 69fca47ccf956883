// Replies, framed as Glue frames them.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "proto/glue_error.h"

namespace gluepot::http {

inline constexpr Exception kServiceUnavailable{"ServiceUnavailableException", absl::StatusCode::kUnavailable};

enum class StatusCode {
  kOk = 200,
  kBadRequest = 400,
  kForbidden = 403,
  kNotFound = 404,
  kRequestTimeout = 408,
  kContentTooLarge = 413,
  kHeadersTooLarge = 431,
  kInternalServerError = 500,
  kNotImplemented = 501,
  kServiceUnavailable = 503,
};

struct Response {
  StatusCode status = StatusCode::kOk;
  std::string body;
  // These go into the head, so they never hold a user's text.
  std::string error_type;  // The exception's name.
  absl::string_view content_type = "application/x-amz-json-1.1";
  absl::string_view more_headers;  // Whole lines.
};

// The reply to a call that failed. As on Glue, whatever is the caller's fault is a 400.
Response ErrorResponse(const absl::Status& error);

// Logs and answers a request that is refused before it is known to be a call.
Response Refuse(StatusCode status, const absl::Status& error);

// The status line and the headers, up to and including the empty line.
std::string FormatHead(const Response& response, bool keep_alive);

}  // namespace gluepot::http
