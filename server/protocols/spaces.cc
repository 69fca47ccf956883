#include "server/protocols/spaces.h"

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "proto/glue_error.h"
#include "proto/support/printable.h"
#include "server/http/target.h"
#include "server/protocols/glue_errors.h"

namespace gluepot::protocols {
namespace {

constexpr absl::string_view kAllSpaces = "/spaces";
constexpr absl::string_view kSpacePrefix = "/spaces/";
constexpr int kSpaceCreated = 201;
constexpr int kSpaceGone = 410;  // Iceberg's clients would take a 404 to say that a table does not exist.
constexpr int kMaxIdleSeconds = 24 * 60 * 60;

absl::StatusOr<api::SpaceOptions> SpaceOptionsOf(const http::Request& request) {
  const std::string usage = absl::StrCat("POST /spaces takes no body, and in its URL IdleSeconds, from 1 to ",
                                         kMaxIdleSeconds, ", and Awkward, true or false.");
  // An AWS client whose endpoint lacks the space's id would take a new space for the success of its call.
  if (!request.body.empty()) return GlueError(kInvalidInput, "The request names no space, and has a body.", usage);
  const absl::StatusOr<http::Target> target = http::Target::Of(request);
  if (!target.ok()) return GlueError(kInvalidInput, target.status().message(), usage);
  api::SpaceOptions options;
  for (const auto& [name, value] : target->parameters) {
    int seconds = 0;
    if (name == "IdleSeconds" && absl::SimpleAtoi(value, &seconds) && seconds >= 1 && seconds <= kMaxIdleSeconds) {
      options.idle_limit = std::chrono::seconds(seconds);
    } else if (name == "Awkward" && (value == "true" || value == "false")) {
      options.awkward = value == "true";
    } else {
      return GlueError(kInvalidInput,
                       absl::StrCat("A space cannot be opened with ", Printable(name), "=", Printable(value), "."),
                       usage);
    }
  }
  return options;
}

http::Response OpenSpace(api::Spaces& spaces, const http::Request& request) {
  const absl::StatusOr<api::SpaceOptions> options = SpaceOptionsOf(request);
  if (!options.ok()) return Refuse(http::kBadRequest, options.status());
  const absl::StatusOr<std::string> id = spaces.Open(*options);
  if (!id.ok()) return Refuse(http::kServiceUnavailable, id.status());
  return {
      .status = kSpaceCreated,
      .body = absl::StrCat(R"({"Path":")", kSpacePrefix, *id, R"(","IdleSeconds":)", options->idle_limit.count(), "}"),
      .content_type = kPlainJson,
      .headers = absl::StrCat("Location: ", kSpacePrefix, *id, "\r\n")};
}

http::Response CountSpaces(const api::Spaces& spaces) {
  return {.body = absl::StrCat(R"({"Open":)", spaces.count(), R"(,"Limit":)", api::Spaces::kLimit, "}"),
          .content_type = kPlainJson};
}

http::Response CloseSpace(api::Spaces& spaces, absl::string_view id) {
  if (const absl::Status closed = spaces.Close(id); !closed.ok()) return Refuse(kSpaceGone, closed);
  return {.body = "{}", .content_type = kPlainJson};
}

}  // namespace

bool IsForSpaces(const http::Request& request) {
  if (request.path != kAllSpaces) return absl::StartsWith(request.path, kSpacePrefix);
  // A signed GET is a call of S3, for a bucket of that name.
  return request.method == "POST" || (request.method == "GET" && request.Header("Authorization").empty());
}

http::Response AnswerSpaces(api::Spaces& spaces, const http::Request& request,
                            absl::FunctionRef<http::Response(api::Backend&, const http::Request&)> answer_within) {
  if (request.path == kAllSpaces) return request.method == "POST" ? OpenSpace(spaces, request) : CountSpaces(spaces);
  const absl::string_view rest = absl::StripPrefix(request.path, kSpacePrefix);
  const absl::string_view id = rest.substr(0, rest.find('/'));
  const absl::string_view path = rest.substr(id.size());
  if (request.method == "DELETE" && path.empty()) return CloseSpace(spaces, id);

  const absl::StatusOr<std::shared_ptr<api::Backend>> backend = spaces.Use(id);
  if (!backend.ok()) return Refuse(kSpaceGone, backend.status());
  http::Request within = request;
  within.path = path.empty() ? "/" : std::string(path);
  return answer_within(**backend, within);
}

}  // namespace gluepot::protocols
