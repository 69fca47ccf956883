#include "server/glue/table_size.h"

#include <zlib.h>

#include <vector>

#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"

namespace gluepot::glue {
namespace {

constexpr size_t kMaxCompressedBytes = size_t{1} << 20;

}  // namespace

absl::Status CheckTableSize(absl::string_view definition) {
  if (compressBound(definition.size()) <= kMaxCompressedBytes) return absl::OkStatus();
  std::vector<Bytef> room(kMaxCompressedBytes);
  uLongf size = room.size();
  const int result = compress(room.data(), &size, reinterpret_cast<const Bytef*>(definition.data()), definition.size());
  if (result == Z_OK) return absl::OkStatus();
  if (result != Z_BUF_ERROR) return absl::InternalError(absl::StrCat("Cannot compress a table: ", zError(result)));
  return GlueError(kInvalidInput, "Payload size of request exceeded limit",
                   absl::StrCat("A table's metadata may take 1 MiB when compressed. This table's ", definition.size(),
                                " bytes take more; shorten its columns, parameters or view text."));
}

}  // namespace gluepot::glue
