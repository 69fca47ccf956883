#include "storage/key_codec.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "absl/strings/escaping.h"

namespace gluepot::storage {
namespace {

using std::string_literals::operator""s;  // NOLINT(misc-unused-using-decls)

std::vector<std::string> AscendingTexts() {
  return {"", "\0"s, "\0\0"s, "\x01", "\x02", "a", "a\0"s, "a\x01", "aa", "b", "\xc3\xa9", "\xff"};
}

std::string Text(const std::string& text) { return EncodeTexts(std::vector{text}); }

std::string Int64(int64_t value) {
  std::string key;
  AppendInt64(value, key);
  return key;
}

TEST(KeyCodecTest, TextDecidesTheOrderWhateverFollowsIt) {
  const std::vector<std::string> texts = AscendingTexts();
  for (size_t i = 1; i < texts.size(); ++i) EXPECT_LT(Text(texts[i - 1]) + "\xff\xff", Text(texts[i])) << i;
}

TEST(KeyCodecTest, TextsRoundTrip) {
  TextsDecoder decoder;
  for (const std::string& text : AscendingTexts()) {
    const std::string key = EncodeTexts(std::vector{text, "x"s, text});
    EXPECT_THAT(decoder.Decode(key), testing::ElementsAre(text, "x", text));
    absl::string_view rest = key;
    EXPECT_EQ(ConsumeText(rest), text);
    SkipText(rest);
    EXPECT_EQ(rest, Text(text));
  }
}

TEST(KeyCodecTest, IntegersKeepTheirOrderAndRoundTrip) {
  using Limits = std::numeric_limits<int64_t>;
  std::string previous;
  for (const int64_t value : std::vector<int64_t>{Limits::min(), -256, -1, 0, 1, 9, 10, 256, Limits::max()}) {
    const std::string key = Int64(value);
    EXPECT_LT(previous, key);
    absl::string_view rest = key;
    EXPECT_EQ(ConsumeInt64(rest), value);
    previous = key;
  }
}

// A change here breaks existing data folders.
TEST(KeyCodecTest, ExactBytes) {
  EXPECT_EQ(absl::BytesToHexString(Int64(-2)), "7ffffffffffffffe");
  EXPECT_EQ(absl::BytesToHexString(Int64(258)), "8000000000000102");
  EXPECT_EQ(absl::BytesToHexString(Text("a\0\x01\x02"s)), "61010101020200");
}

TEST(KeyCodecTest, CutOffValuesAreNotDecoded) {
  absl::string_view key = "abc";
  EXPECT_EQ(ConsumeText(key), std::nullopt);
  EXPECT_EQ(ConsumeInt64(key), std::nullopt);
}

TEST(KeyCodecTest, PrefixEndCarries) {
  EXPECT_EQ(PrefixEnd("ab"), "ac");
  EXPECT_EQ(PrefixEnd("a\xff\xff"), "b");
  EXPECT_EQ(PrefixEnd("\xff"), "");
}

}  // namespace
}  // namespace gluepot::storage
