#include "server/lake/lint/lint_checks.h"

#include <algorithm>

#include "absl/hash/hash.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "proto/support/abridge.h"
#include "proto/support/fold_name.h"
#include "proto/support/printable.h"
#include "proto/support/utf8.h"
#include "server/catalog/errors.h"
#include "server/files/hive_path.h"
#include "server/files/location.h"
#include "server/filter/spelling.h"
#include "server/filter/value.h"

namespace gluepot::lake {
namespace {

constexpr size_t kExamples = 5;
constexpr size_t kCuresShown = 3;
constexpr size_t kMaxExampleBytes = 5000;  // Room for two locations.

template <class Map>
std::vector<std::string> FirstValues(const Map& map) {
  std::vector<std::string> values;
  for (const auto& [key, value] : map) {
    if (values.size() < kExamples) values.push_back(value);
  }
  return values;
}

// A date's own shape, without a time or other text after it.
std::string DateShape(absl::string_view value) {
  const std::string shape = filter::Shape(value);
  return shape.substr(0, shape.find_first_not_of("0-/._"));
}

bool AreSameValue(const v1::Column& key, const std::string& a, const std::string& b) {
  const filter::KeyType type = filter::ClassifyType(key.type());
  const std::optional<filter::Value> value = filter::ParseValue(type, a);
  return a == b || (value && value == filter::ParseValue(type, b));
}

std::string Describe(const v1::Partition& partition) {
  const std::string& location = partition.storage_descriptor().location();
  return absl::StrCat(catalog::Bracketed(partition.values()), " ", location.empty() ? "has no location" : location);
}

v1::LintFinding FindingOf(const char* rule, const std::string& problem, const std::string& cure,
                          const std::vector<std::string>& examples) {
  v1::LintFinding finding;
  finding.set_rule(rule);
  finding.set_problem(problem);
  finding.set_cure(IsUtf8(cure) ? cure : Printable(cure));
  for (const std::string& example : examples) {
    finding.add_examples(Abridge(IsUtf8(example) ? example : Printable(example), kMaxExampleBytes));
  }
  return finding;
}

}  // namespace

void Offenders::Add(std::string example) {
  ++count;
  if (examples.size() < kExamples && std::ranges::count(examples, example) == 0) examples.push_back(std::move(example));
}

std::string Offenders::Count(absl::string_view noun) const {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

void AddFinding(const char* rule, const std::string& problem, const std::string& cure, v1::LintTableResponse& report,
                const std::vector<std::string>& examples) {
  *report.add_findings() = FindingOf(rule, problem, cure, examples);
}

void AddNote(const char* rule, const std::string& problem, const std::string& cure, v1::LintTableResponse& report,
             const std::vector<std::string>& examples) {
  *report.add_notes() = FindingOf(rule, problem, cure, examples);
}

void AddNoteOnMissingLake(const absl::Status& no_store, v1::LintTableResponse& report) {
  AddNote("files-not-checked", "No folder was listed and no file was opened, since the server has no lake.",
          std::string(no_store.message()), report);
}

void MisreadMembers::Add(const std::string& member, const serdes::Misreading& misreading) {
  OfRule& of_rule = rules_[misreading.rule];
  const std::string line = misreading.line > 0 ? absl::StrCat(", line ", misreading.line) : "";
  of_rule.members.Add(absl::StrCat(member, line, ": ", misreading.problem));
  if (of_rule.cures.size() < kCuresShown && std::ranges::count(of_rule.cures, misreading.cure) == 0)
    of_rule.cures.push_back(misreading.cure);
}

void MisreadMembers::Report(absl::string_view noun, absl::string_view among, v1::LintTableResponse& report) const {
  for (const auto& [rule, of_rule] : rules_) {
    const char* verdict =
        rule == serdes::kNotJudged ? "gluepot cannot tell whether Athena reads " : "Athena fails on or misreads ";
    AddFinding(rule.c_str(), absl::StrCat(verdict, of_rule.members.Count(noun), among, "."),
               absl::StrJoin(of_rule.cures, " "), report, of_rule.members.examples);
  }
}

void ValueCheck::Add(const std::string& value) {
  if (type_ == filter::KeyType::kUnsupported) return;
  if (type_ != filter::KeyType::kText) {
    if (!filter::ParseValue(type_, value)) mistyped_.Add(value);
  } else if (filter::LooksLikeDate(value) &&
             (!filter::ParseInteger(value) || value[0] == '2' || value.starts_with("19"))) {
    dates_by_shape_.emplace(DateShape(value), value);
  } else if (!value.empty() && std::ranges::all_of(value, absl::ascii_isdigit)) {
    numbers_by_width_.emplace(value.size(), value);
  }
}

void ValueCheck::Report(bool are_projected, v1::LintTableResponse& report) const {
  const std::string& name = key_.name();
  if (numbers_by_width_.size() > 1) {
    const size_t width = numbers_by_width_.rbegin()->first;
    AddFinding("unpadded-numbers",
               absl::StrCat("The text key ", name,
                            " holds numbers of different lengths. As text '9' is above '10', so "
                            "range filters miss partitions and take in wrong ones."),
               are_projected
                   ? absl::StrCat("Declare the key int, or pad the folders and the projection (digits = ", width, ").")
                   : absl::StrCat("Declare the key int, or pad the values with zeros to ", width, " digits."),
               report, FirstValues(numbers_by_width_));
  }
  if (dates_by_shape_.size() > 1) {
    AddFinding("mixed-dates",
               absl::StrCat("The text key ", name, " spells dates in ", dates_by_shape_.size(),
                            " ways. A filter compares text, so it misses those that are spelled unlike its own."),
               "Spell all dates as yyyy-MM-dd.", report, FirstValues(dates_by_shape_));
  }
  if (mistyped_.count > 0) {
    AddFinding("mistyped-values",
               absl::StrCat("In ", mistyped_.Count("partition"), ", ", name, " is not of its type, ", key_.type(),
                            ". Glue fails a filter on the key when it meets one, and cannot index the key."),
               "Correct or drop those partitions, or declare the key string.", report, mistyped_.examples);
  }
}

bool LocationCheck::Disagrees(const v1::Partition& partition) const {
  const std::string& root = table_.storage_descriptor().location();
  absl::string_view location = partition.storage_descriptor().location();
  if (location.empty() || files::IsSameFolder(location, root)) return true;
  if (!root.empty()) absl::ConsumePrefix(&location, files::AsFolder(root));
  for (const absl::string_view name : absl::StrSplit(location, '/')) {
    const std::optional<files::KeyValue> folder = files::ParseHiveFolder(name);
    for (int k = 0; folder && k < std::min(table_.partition_keys_size(), partition.values_size()); ++k) {
      const v1::Column& key = table_.partition_keys(k);
      if (!IsSameName(key.name(), folder->key)) continue;
      // A value that is not escaped may hold a percent sign, or run over several folders.
      if (absl::StrContains(absl::StrCat(location, "/"), absl::StrCat(folder->key, "=", partition.values(k), "/")))
        continue;
      if (!AreSameValue(key, folder->value, partition.values(k))) return true;
    }
  }
  return false;
}

void LocationCheck::Add(const v1::Partition& partition) {
  if (Disagrees(partition)) disagreeing_.Add(Describe(partition));
  const std::string& location = partition.storage_descriptor().location();
  if (location.empty()) return;
  if (!hashes_.insert(absl::HashOf(files::FolderIdentity(location))).second) sharing_.Add(Describe(partition));
}

void LocationCheck::Report(v1::LintTableResponse& report) const {
  if (disagreeing_.count > 0) {
    AddFinding("wrong-location",
               absl::StrCat("The location of ", disagreeing_.Count("partition"),
                            " disagrees with the values. A filter then reads other rows than it names, or none."),
               "Point each at its own folder with UpdatePartition, or drop it and run gluepot repair.", report,
               disagreeing_.examples);
  }
  if (sharing_.count > 0) {
    AddFinding("shared-location",
               absl::StrCat("The location of ", sharing_.Count("partition"),
                            " is also that of another. A query that reads both gets each row twice."),
               "Give each its own folder, or drop the spare ones.", report, sharing_.examples);
  }
}

}  // namespace gluepot::lake
