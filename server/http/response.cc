#include "server/http/response.h"

#include <cstdint>
#include <ctime>

#include "absl/random/random.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "proto/codec/json.h"
#include "proto/glue_error.h"
#include "server/api/api.h"

namespace gluepot::http {
namespace {

absl::string_view ReasonPhrase(StatusCode status) {
  switch (status) {
    case StatusCode::kOk:
      return "OK";
    case StatusCode::kBadRequest:
      return "Bad Request";
    case StatusCode::kForbidden:
      return "Forbidden";
    case StatusCode::kNotFound:
      return "Not Found";
    case StatusCode::kRequestTimeout:
      return "Request Timeout";
    case StatusCode::kContentTooLarge:
      return "Content Too Large";
    case StatusCode::kHeadersTooLarge:
      return "Request Header Fields Too Large";
    case StatusCode::kInternalServerError:
      return "Internal Server Error";
    case StatusCode::kNotImplemented:
      return "Not Implemented";
    case StatusCode::kServiceUnavailable:
      return "Service Unavailable";
  }
  return "";
}

// Formatted once a second, since that costs more than the rest of the head.
const std::string& CurrentDate() {
  thread_local std::time_t formatted_at = 0;
  thread_local std::string date;
  if (const std::time_t now = std::time(nullptr); now != formatted_at) {
    formatted_at = now;
    date = absl::FormatTime("%a, %d %b %Y %H:%M:%S GMT", absl::FromTimeT(now), absl::UTCTimeZone());
  }
  return date;
}

// A random (version 4) UUID.
std::string NewRequestId() {
  thread_local absl::InsecureBitGen random;
  const uint64_t high = (absl::Uniform<uint64_t>(random) & ~uint64_t{0xF000}) | 0x4000;
  const uint64_t low = (absl::Uniform<uint64_t>(random) >> 2) | (uint64_t{1} << 63);
  std::string id = absl::StrCat(absl::Hex(high, absl::kZeroPad16), absl::Hex(low, absl::kZeroPad16));
  for (const size_t position : {8, 13, 18, 23}) id.insert(position, 1, '-');
  return id;
}

void AppendUnlessEmpty(absl::string_view member, absl::string_view text, std::string& json) {
  if (text.empty()) return;
  absl::StrAppend(&json, ",\"", member, "\":");
  codec::AppendJsonString(text, json);
}

}  // namespace

Response ErrorResponse(const absl::Status& error) {
  Response response{.status = StatusCode::kBadRequest, .body = "{\"__type\":", .error_type = ExceptionName(error)};
  if (response.error_type == kInternalService.name) response.status = StatusCode::kInternalServerError;
  if (response.error_type == kNotImplemented.name) response.status = StatusCode::kNotImplemented;
  codec::AppendJsonString(response.error_type, response.body);
  AppendUnlessEmpty(response.error_type == kValidation.name ? "message" : "Message", error.message(), response.body);
  AppendUnlessEmpty("Hint", Hint(error), response.body);
  response.body += '}';
  return response;
}

Response Refuse(StatusCode status, const absl::Status& error) {
  api::LogRefusal("HTTP", error);
  Response response = ErrorResponse(error);
  response.status = status;
  return response;
}

std::string FormatHead(const Response& response, bool keep_alive) {
  std::string head = absl::StrCat("HTTP/1.1 ", static_cast<int>(response.status), " ", ReasonPhrase(response.status),
                                  "\r\nDate: ", CurrentDate(), "\r\nContent-Type: ", response.content_type,
                                  "\r\nContent-Length: ", response.body.size(),
                                  "\r\nConnection: ", keep_alive ? "keep-alive" : "close",
                                  "\r\nx-amzn-RequestId: ", NewRequestId(), "\r\n", response.more_headers, "\r\n");
  if (!response.error_type.empty()) {
    head.insert(head.size() - 2, absl::StrCat("x-amzn-ErrorType: ", response.error_type, "\r\n"));
  }
  return head;
}

}  // namespace gluepot::http
