// Runs a fuzz target without libFuzzer, and so without coverage to guide it.
//   NAME_fuzz STEM RUNS SEED   tries each line of STEM.seeds, then RUNS mutations that use the words of STEM.dict.
//   NAME_fuzz FILE             tries that one input, as libFuzzer does.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "tests/fuzz/mutator.h"

namespace gluepot::fuzz {
namespace {

constexpr size_t kMaxInputBytes = 2048;
constexpr int kMutationsPerStart = 8;
constexpr unsigned kSecondsToHang = 120;

std::optional<Mutator> mutator;  // Global, for LLVMFuzzerMutate.

// Shared between processes, so that it outlasts any end of the target: a signal, a sanitizer's report or a hang.
struct LastInput {
  size_t size;
  char bytes[kMaxInputBytes];
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size) {
  std::string input(data, data + size);
  mutator->Mutate(input);
  return input.copy(reinterpret_cast<char*>(data), max_size);
}

// A target may define its own.
extern "C" [[gnu::weak]] size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                                        unsigned /*seed*/) {
  return LLVMFuzzerMutate(data, size, max_size);
}

namespace {

[[noreturn]] void Die(absl::string_view message) {
  std::cerr << message << "\n";
  std::exit(2);
}

// None if there is no such file.
std::vector<std::string> LinesOf(const std::string& path) {
  std::ifstream file(path);
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> WordsOf(const std::string& path) {
  std::vector<std::string> words;
  for (const std::string& line : LinesOf(path)) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.size() < 2 || !line.starts_with('"') || !line.ends_with('"'))
      Die(absl::StrCat(path, " has no quotes around ", line));
    // In a dictionary \x takes two digits, and in C all that follow, so an escape is read by itself.
    std::string& word = words.emplace_back();
    for (size_t at = 1, length = 0; at + 1 < line.size(); at += length) {
      length = 1;
      if (line[at] == '\\') length = line[at + 1] == 'x' ? 4 : 2;
      std::string byte;
      if (!absl::CUnescape(line.substr(at, length), &byte)) Die(absl::StrCat(path, " has a bad escape in ", line));
      word += byte;
    }
  }
  return words;
}

// False if the target has no use for such an input.
bool Try(absl::string_view input) {
  const std::vector<uint8_t> exact(input.begin(), input.end());  // So that ASan sees a read past the end.
  const uint8_t nothing = 0;
  return LLVMFuzzerTestOneInput(exact.empty() ? &nothing : exact.data(), exact.size()) == 0;
}

std::string Mutated(std::string input) {
  const size_t size = input.size();
  input.resize(kMaxInputBytes);
  auto* const data = reinterpret_cast<uint8_t*>(input.data());
  input.resize(LLVMFuzzerCustomMutator(data, size, kMaxInputBytes, mutator->Below(UINT32_MAX)));
  return input;
}

void TryMany(std::vector<std::string> seeds, uint32_t runs, LastInput& last) {
  const auto record_and_try = [&](const std::string& input) {
    last.size = input.copy(last.bytes, kMaxInputBytes);
    alarm(kSecondsToHang);
    return Try({last.bytes, last.size});
  };
  seeds.emplace_back();
  for (const std::string& seed : seeds) {
    if (seed.size() > kMaxInputBytes) Die(absl::StrCat("This seed has over ", kMaxInputBytes, " bytes: ", seed));
    record_and_try(seed);
  }
  std::string input;
  for (uint32_t run = 0; run < runs; ++run) {
    if (run % kMutationsPerStart == 0) input = seeds[mutator->Below(seeds.size())];
    std::string next = Mutated(input);
    if (record_and_try(next)) input = std::move(next);
  }
}

void ReportFailure(const char* program, int status, absl::string_view input) {
  const std::string path = absl::StrCat(std::filesystem::absolute(program).string(), ".failed");
  std::ofstream(path, std::ios::binary) << input;
  std::cerr << "The target ended with "
            << (WIFSIGNALED(status) ? absl::StrCat("signal ", WTERMSIG(status))
                                    : absl::StrCat("exit status ", WEXITSTATUS(status)))
            << ".\nThe input: \"" << absl::CEscape(input) << "\"\nTo repeat it: " << program << " " << path << "\n";
}

int Fuzz(const char* program, const std::string& stem, uint32_t runs, uint32_t seed) {
  mutator.emplace(WordsOf(stem + ".dict"), seed);
  void* const shared = mmap(nullptr, sizeof(LastInput), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
  if (shared == MAP_FAILED) Die("Cannot map memory for the input.");
  LastInput& last = *static_cast<LastInput*>(shared);
  const pid_t child = fork();
  if (child == 0) {
    TryMany(LinesOf(stem + ".seeds"), runs, last);
    return 0;
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child) Die("Cannot run the target in a process of its own.");
  if (status == 0) return 0;
  ReportFailure(program, status, {last.bytes, last.size});
  return 1;
}

int Repeat(const char* path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) Die(absl::StrCat("Cannot read ", path));
  Try(std::string(std::istreambuf_iterator<char>(file), {}));
  return 0;
}

}  // namespace
}  // namespace gluepot::fuzz

int main(int argc, char** argv) {
  namespace fuzz = gluepot::fuzz;
  if (argc == 2) return fuzz::Repeat(argv[1]);
  uint32_t runs = 0;
  uint32_t seed = 0;
  if (argc != 4 || !absl::SimpleAtoi(argv[2], &runs) || !absl::SimpleAtoi(argv[3], &seed)) {
    fuzz::Die(absl::StrCat("Usage: ", argv[0], " FILE, or ", argv[0], " STEM RUNS SEED"));
  }
  return fuzz::Fuzz(argv[0], argv[1], runs, seed);
}
