// What the tests of this folder share: a small table, and results as text.
#pragma once

#include <string>

#include "absl/strings/strip.h"
#include "server/iceberg/metadata.h"

namespace gluepot::iceberg {

inline constexpr int64_t kNowMs = 100'000;

// What `work` returns, or the exception's name and its message.
inline std::string Outcome(absl::FunctionRef<std::string()> work) {
  std::string result;
  const absl::Status status = Catching([&] { result = work(); });
  if (status.ok()) return result;
  return absl::StrCat(absl::StripSuffix(ExceptionName(status), "Exception"), ": ", status.message());
}

// Has the one column `id`, of the type long.
inline Value NewTable(int format) {
  const std::string request = absl::StrCat(
      R"({"location":"s3://b/t","schema":{"fields":[{"id":1,"name":"id","type":"long","required":false}]},)",
      R"("properties":{"format-version":")", format, R"("}})");
  return NewMetadata(Parse(request, "The table"), "uuid", kNowMs);
}

// `updates` and `requirements` are the items of JSON lists.
inline void CommitText(Value& table, absl::string_view updates, absl::string_view requirements = "") {
  const std::string body = absl::StrCat(R"({"updates":[)", updates, R"(],"requirements":[)", requirements, "]}");
  Commit(table.get_object(), Parse(body, "The commit"), {.now_ms = kNowMs});
}

}  // namespace gluepot::iceberg
