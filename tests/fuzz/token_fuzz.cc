// Page tokens. The input is tried as a token, as the content of a forged one, and as a position to encode.

#include <cstdint>
#include <string>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "server/catalog/page_token.h"
#include "storage/key_codec.h"
#include "storage/stable_hash.h"
#include "tests/fuzz/require.h"

namespace gluepot::fuzz {
namespace {

using catalog::DecodePageToken;
using catalog::EncodePageToken;
using catalog::PagePosition;

constexpr absl::string_view kListing = "listing";

bool Gives(const absl::StatusOr<PagePosition>& decoded, const PagePosition& position) {
  return decoded.ok() && decoded->resume_at == position.resume_at && decoded->index_id == position.index_id;
}

void CheckAnyToken(absl::string_view token) {
  const absl::StatusOr<PagePosition> position = DecodePageToken(kListing, token);
  if (!position.ok()) return RequireRefusal(position.status());
  REQUIRE(Gives(DecodePageToken(kListing, EncodePageToken(kListing, *position)), *position));
}

// A real token's content, then `extra`, under a checksum that fits: no mutation would get that far.
std::string Forge(absl::string_view extra) {
  constexpr size_t kHeaderBytes = 9;
  std::string real;
  REQUIRE(absl::WebSafeBase64Unescape(EncodePageToken(kListing, {}), &real));
  const std::string content = absl::StrCat(real.substr(kHeaderBytes), extra);
  std::string bytes = real.substr(0, 1);
  storage::AppendUint64(storage::StableHash(content), bytes);
  return absl::WebSafeBase64Escape(bytes + content);
}

void CheckRealToken(absl::string_view input) {
  const uint64_t choice = storage::StableHash(input);
  const PagePosition position{.resume_at = std::string(input), .index_id = choice >> (choice % 64)};
  std::string token = EncodePageToken(kListing, position);
  REQUIRE(Gives(DecodePageToken(kListing, token), position));
  RequireRefusal(DecodePageToken(absl::StrCat(kListing, "/", input), token).status());
  RequireRefusal(DecodePageToken(kListing, token.substr(0, 1 + choice % (token.size() - 1))).status());

  // Base64 has spare bits, so a changed token may still mean the same. It never means another position.
  token[choice % token.size()] = static_cast<char>(choice >> 56);
  const absl::StatusOr<PagePosition> changed = DecodePageToken(kListing, token);
  REQUIRE(!changed.ok() || Gives(changed, position));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const absl::string_view input(reinterpret_cast<const char*>(data), size);
  static const bool forgery_passes = DecodePageToken(kListing, Forge("")).ok();
  REQUIRE(forgery_passes);
  CheckAnyToken(input);
  CheckAnyToken(Forge(input));
  CheckRealToken(input);
  return 0;
}

}  // namespace gluepot::fuzz
