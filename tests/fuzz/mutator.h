// Random changes to a fuzz target's input. One seed gives the same changes on every platform.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace gluepot::fuzz {

class Mutator {
 public:
  Mutator(std::vector<std::string> words, uint32_t seed) : words_(std::move(words)), random_(seed) {}

  // A random number from 0 to `limit` - 1.
  size_t Below(size_t limit) { return random_() % limit; }

  // Makes one change: inserts a word or random bytes, or alters, drops or repeats a part.
  void Mutate(std::string& input);

 private:
  std::string RandomBytes(size_t count);

  std::vector<std::string> words_;
  std::mt19937 random_;
};

}  // namespace gluepot::fuzz
