#include "server/catalog/export.h"

#include "proto/codec/json.h"
#include "server/catalog/errors.h"
#include "server/catalog/export_walk.h"
#include "server/catalog/page_token.h"
#include "storage/stable_hash.h"

namespace gluepot::catalog {
namespace {

// An empty file is refused on import, since a command that failed leaves one too.
constexpr char kEmptyCatalog[] = "{\"DatabaseList\":[]}\n";

uint64_t Extend(uint64_t hash, absl::string_view record) { return hash * 31 + storage::StableHash(record); }

absl::Status CheckUnchanged(const Call& call, const Transaction& transaction, uint64_t exported) {
  uint64_t hash = 0;
  RETURN_IF_ERROR(WalkRecords(transaction, "", [&](absl::string_view, absl::string_view record) {
    hash = Extend(hash, record);
    return hash % 4096 != 0 || !call.caller_gone();
  }));
  if (hash == exported) return absl::OkStatus();
  return GlueError(kConcurrentModification, "The catalog changed during the export, which is therefore not whole.",
                   "Export it again while nothing writes to it.");
}

}  // namespace

absl::StatusOr<v1::ExportCatalogResponse> ExportCatalog(const Call& call, v1::ExportCatalogRequest& request) {
  const std::string listing = absl::StrCat("export ", call.caller.account, " ", call.caller.region);
  ASSIGN_OR_RETURN(const PagePosition start, DecodePageToken(listing, request.next_token()));
  absl::string_view resume_at = start.resume_at;
  uint64_t hash = storage::ConsumeUint64(resume_at).value_or(0);

  ASSIGN_OR_RETURN(const Transaction transaction, call.catalog.Read(call.caller));
  v1::ExportCatalogResponse response;
  std::string& text = *response.mutable_text();
  absl::Status written;
  RETURN_IF_ERROR(WalkRecords(transaction, resume_at, [&](absl::string_view position, absl::string_view record) {
    const size_t size = text.size();
    written = codec::AppendWireAsJson(*v1::FixtureRecord::descriptor(), record, text);
    text.push_back('\n');
    if (size == 0 || text.size() <= kReplyBytes) {
      hash = Extend(hash, record);
      return written.ok();
    }
    text.resize(size);
    std::string next;
    storage::AppendUint64(hash, next);
    response.set_next_token(EncodePageToken(listing, {.resume_at = absl::StrCat(next, position)}));
    return false;
  }));
  RETURN_IF_ERROR(written);
  if (request.next_token().empty()) {
    if (text.empty()) text = kEmptyCatalog;
  } else if (!response.has_next_token()) {
    RETURN_IF_ERROR(CheckUnchanged(call, transaction, hash));
  }
  return response;
}

}  // namespace gluepot::catalog
