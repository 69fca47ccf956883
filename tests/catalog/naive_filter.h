// Random filters with a slow, obvious evaluator that shares no code with the server's.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace gluepot::tests {

using Random = std::mt19937;

inline size_t Below(Random& random, size_t bound) { return random() % bound; }

template <class T>
const T& Pick(Random& random, const std::vector<T>& choices) {
  return choices[Below(random, choices.size())];
}

struct NaiveKey {
  std::string name;
  std::string type;
};

// Ordered so that AND is the minimum and OR the maximum.
enum class Truth { kFalse, kBad, kTrue };

struct NaiveFilter {
  std::string text;
  std::function<Truth(const std::vector<std::string>&)> evaluate;
};

const std::vector<std::string>& KeyTypes();

// Usually a value of `type`; with `may_be_bad`, now and then one of another type.
std::string RandomValue(Random& random, const std::string& type, bool may_be_bad);

// Whether an index on a key of `type` takes `value`.
bool SuitsIndex(const std::string& type, const std::string& value);

NaiveFilter RandomFilter(Random& random, const std::vector<NaiveKey>& keys);

}  // namespace gluepot::tests
