#include <fnmatch.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "absl/strings/str_replace.h"
#include "server/aids/policies/pattern.h"

namespace gluepot::aids {
namespace {

TEST(WildcardsTest, MatchAsTheSystemsGlobsDo) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  const auto draw = [&] {
    constexpr absl::string_view kLetters = "aab**?\\[";
    std::string text(random() % 7, ' ');
    for (char& letter : text) letter = kLetters[random() % kLetters.size()];
    return text;
  };
  int matches = 0;
  for (int i = 0; i < 50'000; ++i) {
    const std::string pattern = draw();
    const std::string text = draw();
    const std::string glob = absl::StrReplaceAll(pattern, {{"\\", "\\\\"}, {"[", "\\["}});
    const bool expected = fnmatch(glob.c_str(), text.c_str(), 0) == 0;
    ASSERT_EQ(MatchesWildcards(pattern, text), expected) << pattern << " " << text;
    if (expected) ++matches;
  }
  EXPECT_GT(matches, 1000);
}

TEST(WildcardsTest, TakeAnyNumberOfStars) {
  std::string pattern;
  for (int i = 0; i < 100; ++i) pattern += "*a";
  EXPECT_TRUE(MatchesWildcards(pattern, std::string(200, 'a')));
  EXPECT_FALSE(MatchesWildcards(pattern + "b", std::string(200, 'a')));
}

}  // namespace
}  // namespace gluepot::aids
