#include "proto/codec/wire.h"

namespace gluepot::codec {

void AppendVarint(uint64_t value, std::string& wire) {
  for (; value >= 0x80; value >>= 7) wire.push_back(static_cast<char>(value | 0x80));
  wire.push_back(static_cast<char>(value));
}

void AppendTag(int number, WireType type, std::string& wire) {
  AppendVarint(static_cast<uint64_t>(number) << 3 | static_cast<uint64_t>(type), wire);
}

void AppendLengthDelimited(int number, absl::string_view bytes, std::string& wire) {
  AppendTag(number, WireType::kLengthDelimited, wire);
  AppendVarint(bytes.size(), wire);
  wire.append(bytes.data(), bytes.size());
}

}  // namespace gluepot::codec
