#include "tests/fuzz/mutator.h"

namespace gluepot::fuzz {

void Mutator::Mutate(std::string& input) {
  enum Change { kInsertBytes, kReplaceByte, kDrop, kRepeat, kInsertWord, kAppendWord, kChangeCount };
  const size_t at = Below(input.size() + 1);
  const size_t length = 1 + Below(8);
  switch (Below(words_.empty() ? kInsertWord : kChangeCount)) {
    case kInsertBytes:
      input.insert(at, RandomBytes(length));
      break;
    case kReplaceByte:
      input.replace(at, 1, RandomBytes(1));
      break;
    case kDrop:
      input.erase(at, length);
      break;
    case kRepeat:
      input.insert(at, input.substr(Below(input.size() + 1), length));
      break;
    case kInsertWord:
      input.insert(at, words_[Below(words_.size())]);
      break;
    default:
      input += words_[Below(words_.size())];
  }
}

// Mostly ASCII, since several targets take only UTF-8.
std::string Mutator::RandomBytes(size_t count) {
  const size_t limit = Below(4) == 0 ? 256 : 128;
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(Below(limit));
  return bytes;
}

}  // namespace gluepot::fuzz
