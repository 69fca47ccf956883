#include "proto/fixture_files/text_file.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "gluepot/v1/sql.pb.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "proto/support/printable.h"
#include "proto/support/utf8.h"

namespace gluepot::codec {

absl::StatusOr<std::string> ReadTextFile(const std::string& path, size_t max_bytes) {
  const auto cannot_read = [&] {
    return GlueError(kInvalidInput, absl::StrCat("Cannot read ", path, ": ", std::strerror(errno)));
  };
  // The streams of libc++ take a failed read for the end of the file.
  std::FILE* file = std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rb");
  if (file == nullptr) return cannot_read();
  const absl::Cleanup close_file = [file] { std::fclose(file); };
  std::string text;
  for (std::array<char, 1 << 16> block{}; std::feof(file) == 0 && text.size() <= max_bytes;) {
    const size_t count = std::fread(block.data(), 1, block.size(), file);
    if (std::ferror(file) != 0) return cannot_read();
    text.append(block.data(), count);
  }
  if (text.size() > max_bytes) {
    return GlueError(kInvalidInput, absl::StrCat(path, " is too large: over ", max_bytes, " bytes."));
  }
  if (!IsUtf8(text) || text.find('\0') != std::string::npos) {
    return GlueError(kInvalidInput, path + " is not UTF-8.", "Save it as UTF-8. Windows PowerShell's > writes UTF-16.");
  }
  return std::string(absl::StripPrefix(text, kByteOrderMark));
}

absl::Status AddScript(const std::string& path, google::protobuf::RepeatedPtrField<v1::SqlScript>& scripts) {
  size_t room = kMaxSqlBytes;
  for (const v1::SqlScript& earlier : scripts) room -= earlier.text().size();
  ASSIGN_OR_RETURN(std::string text, ReadTextFile(path, room));
  v1::SqlScript& script = *scripts.Add();
  script.set_name(path == "-" ? "standard input" : Printable(path));
  script.set_text(std::move(text));
  return absl::OkStatus();
}

}  // namespace gluepot::codec
