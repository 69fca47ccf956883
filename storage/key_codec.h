// Encodings whose byte order is the order of their values, and that can be concatenated into composite keys.
// They are part of the data format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace gluepot::storage {

// The keys from `begin` up to, but without, `end`. An empty `end` is no bound.
struct KeyRange {
  std::string begin;
  std::string end;

  bool operator==(const KeyRange&) const = default;
};

// The least key that is greater than all keys starting with `prefix`; empty if there is none.
std::string PrefixEnd(absl::string_view prefix);

// Text is its bytes, with 00 written as 01 01 and 01 as 01 02, and then a closing 00.
void AppendText(absl::string_view text, std::string& key);
// The same without the closing byte: what all encoded texts that begin with `text` begin with.
void AppendTextPrefix(absl::string_view text, std::string& key);

// Eight bytes, big-endian; signed values have their sign bit flipped.
void AppendUint64(uint64_t value, std::string& key);
void AppendInt64(int64_t value, std::string& key);

// Each moves one value off the front of `key`, or returns nothing if no whole value is there.
std::optional<std::string> ConsumeText(absl::string_view& key);
std::optional<uint64_t> ConsumeUint64(absl::string_view& key);
std::optional<int64_t> ConsumeInt64(absl::string_view& key);

// Moves one encoded text off the front of `key` without decoding it.
void SkipText(absl::string_view& key);

// A run of texts, such as a partition's values.
template <class Texts>
std::string EncodeTexts(const Texts& texts) {
  std::string key;
  for (const auto& text : texts) AppendText(text, key);
  return key;
}

// Decodes runs of texts without allocating for each, for use in scans.
class TextsDecoder {
 public:
  // The views last until the next call, and while `key` does.
  const std::vector<absl::string_view>& Decode(absl::string_view key);

 private:
  std::vector<absl::string_view> texts_;
  std::vector<std::string> unescaped_;
};

}  // namespace gluepot::storage
