#include "server/http/routes.h"

#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "proto/printable.h"
#include "server/http/browser_guard.h"
#include "server/http/glue_json.h"

namespace gluepot::http {
namespace {

Response Route(api::Backend backend, const Request& request, absl::FunctionRef<bool()> caller_gone) {
  if (const absl::Status access = CheckBrowserAccess(request); !access.ok()) {
    return Refuse(StatusCode::kForbidden, access);
  }
  if (request.path == "/" && request.method == "POST") return AnswerCall(backend, request, caller_gone);
  if (request.path == "/health" && (request.method == "GET" || request.method == "HEAD")) {
    return {.body = R"({"Status":"SERVING"})"};
  }
  return Refuse(
      StatusCode::kNotFound,
      GlueError(kUnknownOperation, absl::StrCat("Nothing is served at ", request.method, " ", Printable(request.path)),
                "Glue calls are POST / with an X-Amz-Target header. GET /health says if the server is up."));
}

}  // namespace

Handler Routes(api::Backend backend) {
  return [backend](const Request& request, absl::FunctionRef<bool()> caller_gone) {
    return Route(backend, request, caller_gone);
  };
}

}  // namespace gluepot::http
