#include "server/filter/like.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "server/filter/text.h"

namespace gluepot::filter {
namespace {

bool FitsByDefinition(absl::string_view pattern, absl::string_view text) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '%' && FitsByDefinition(pattern.substr(1), text)) return true;
  if (text.empty()) return false;
  if (pattern[0] == '%') return FitsByDefinition(pattern, text.substr(NextCodePoint(text, 0)));
  if (pattern[0] == '_') return FitsByDefinition(pattern.substr(1), text.substr(NextCodePoint(text, 0)));
  return pattern[0] == text[0] && FitsByDefinition(pattern.substr(1), text.substr(1));
}

std::vector<std::string> AllStrings(const std::vector<std::string>& letters, int max_length) {
  std::vector<std::string> all = {""};
  if (max_length == 0) return all;
  for (const std::string& rest : AllStrings(letters, max_length - 1)) {
    for (const std::string& letter : letters) all.push_back(letter + rest);
  }
  return all;
}

TEST(LikeTest, AgreesWithTheDefinitionOnAllShortPatterns) {
  const std::vector<std::string> texts = AllStrings({"a", "울", "😀"}, 4);
  for (const std::string& pattern : AllStrings({"a", "울", "%", "_"}, 5)) {
    const LikePattern like(pattern);
    for (const std::string& text : texts) {
      ASSERT_EQ(like.Matches(text), FitsByDefinition(pattern, text)) << pattern << " on " << text;
    }
  }
}

TEST(LikeTest, CountsExactlyInLongPatterns) {
  for (const size_t gap : {61, 62, 63, 64, 127, 128, 2000, 7000}) {
    const LikePattern like("%a" + std::string(gap, '_') + "%b_");
    EXPECT_TRUE(like.Matches("xa" + std::string(gap - 1, 'x') + "울b울")) << gap;
    EXPECT_FALSE(like.Matches("xa" + std::string(gap - 2, 'x') + "울b울")) << gap;
  }
}

}  // namespace
}  // namespace gluepot::filter
