#include "server/filter/text.h"

#include <bit>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace gluepot::filter {
namespace {

constexpr int kMaxExcerptCodePoints = 40;

bool IsPrintable(absl::string_view code_point) {
  const auto lead = static_cast<unsigned char>(code_point[0]);
  if (lead < 0x80) return code_point.size() == 1 && lead >= 0x20 && lead != 0x7f;
  if (lead < 0xc2 || static_cast<size_t>(std::countl_one(lead)) != code_point.size()) return false;
  return lead != 0xc2 || static_cast<unsigned char>(code_point[1]) >= 0xa0;  // U+0080 to U+009F are controls.
}

}  // namespace

std::string Printable(absl::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const absl::string_view code_point = text.substr(0, NextCodePoint(text, 0));
    if (IsPrintable(code_point)) {
      absl::StrAppend(&printable, code_point);
    } else {
      for (const unsigned char byte : code_point) absl::StrAppend(&printable, "\\x", absl::Hex(byte, absl::kZeroPad2));
    }
    text.remove_prefix(code_point.size());
  }
  return printable;
}

std::string Excerpt(absl::string_view text) {
  size_t end = 0;
  for (int count = 0; count < kMaxExcerptCodePoints && end < text.size(); ++count) end = NextCodePoint(text, end);
  return absl::StrCat(Printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string Quote(absl::string_view text) {
  return absl::StrCat("'", absl::StrReplaceAll(Printable(text), {{"'", "''"}}), "'");
}

}  // namespace gluepot::filter
