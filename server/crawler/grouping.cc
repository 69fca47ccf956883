#include "server/crawler/grouping.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "proto/status_macros.h"
#include "server/catalog/names.h"
#include "server/lake/hive_path.h"
#include "server/lake/partition_folders.h"

namespace gluepot::crawler {
namespace {

constexpr size_t kMaxSchemasPerTable = 5;
constexpr size_t kSimilarityPercent = 70;

bool AreSimilar(const lake::Schema& a, const lake::Schema& b) {
  const auto is_in_b = [&](const lake::FileColumn& column) {
    const auto other = std::ranges::find(b, column.name, &lake::FileColumn::name);
    return other != b.end() && lake::CompareTypes(column.type, other->type) != lake::TypeChange::kIncompatible;
  };
  const auto shared = static_cast<size_t>(std::ranges::count_if(a, is_in_b));
  return shared * 100 > std::min(a.size(), b.size()) * kSimilarityPercent;
}

bool AreAllSimilar(const Contents& contents) {
  const auto& schemas = contents.schemas;
  if (schemas.size() > kMaxSchemasPerTable) return false;
  for (size_t i = 0; i < schemas.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (!AreSimilar(*schemas[i], *schemas[j])) return false;
    }
  }
  return true;
}

// Takes the folders below a table's as its partitions.
class Layout {
 public:
  explicit Layout(FoundTable& table) : table_(table) {}

  // False unless all files lie at one depth, under the same keys.
  bool Add(const Folder& folder, const std::string& location) {
    if (folder.own.files > 0) {
      if (table_.contents.files == 0) table_.keys = keys_;
      if (table_.keys != keys_) return false;
      table_.contents.Add(folder.own);
      if (!keys_.empty()) table_.partitions.push_back({values_, location, folder.own});
    }
    for (const auto& [name, child] : folder.children) {
      const std::optional<lake::KeyValue> pair = lake::ParseHiveFolder(name);
      const bool is_named = pair && lake::IsUtf8(pair->key);
      keys_.push_back(is_named ? catalog::FoldName(pair->key) : absl::StrCat(kUnnamedKey, keys_.size()));
      values_.push_back(is_named ? pair->value : name);
      if (!Add(child, absl::StrCat(location, name, "/"))) return false;
      keys_.pop_back();
      values_.pop_back();
    }
    return true;
  }

 private:
  FoundTable& table_;
  std::vector<std::string> keys_;
  std::vector<std::string> values_;
};

}  // namespace

absl::Status FindTables(const Folder& root, const std::string& location,
                        const internal::CrawlerConfiguration::Grouping& grouping, std::vector<FoundTable>& tables) {
  if (root.own.files == 0 && root.children.empty()) return absl::OkStatus();
  const std::vector<std::string> names = absl::StrSplit(location, '/', absl::SkipEmpty());  // The scheme comes first.
  const bool has_level = grouping.has_table_level_configuration();
  const bool is_above_level = std::ssize(names) - 1 < grouping.table_level_configuration();
  const char* problem = "its files lie above the TableLevelConfiguration";
  if (!is_above_level) {
    FoundTable table{.folder = names.back(), .location = location};
    const bool is_uniform = Layout(table).Add(root, location);
    if (is_uniform && (has_level || grouping.has_table_grouping_policy() || AreAllSimilar(table.contents))) {
      tables.push_back(std::move(table));
      return absl::OkStatus();
    }
    problem = is_uniform ? "the schemas of its files differ too much (CombineCompatibleSchemas accepts them)"
                         : "its files lie at different depths, or under different keys";
  }
  if (root.own.files > 0 || (has_level && !is_above_level)) {
    return absl::InvalidArgumentError(absl::StrCat("Cannot make a table of ", location, ": ", problem,
                                                   ". Move or exclude the files that do not belong there."));
  }
  for (const auto& [name, child] : root.children) {
    RETURN_IF_ERROR(FindTables(child, absl::StrCat(location, name, "/"), grouping, tables));
  }
  return absl::OkStatus();
}

lake::Schema MergedSchema(const Contents& contents) {
  if (contents.schemas.size() == 1) return *contents.schemas.front();
  lake::Schema merged;
  for (const auto& schema : contents.schemas) {
    for (const lake::FileColumn& column : *schema) {
      const auto known = std::ranges::find(merged, column.name, &lake::FileColumn::name);
      if (known == merged.end()) {
        merged.push_back(column);
      } else if (lake::CompareTypes(known->type, column.type) != lake::TypeChange::kNarrowed) {
        known->type = column.type;
      }
    }
  }
  return merged;
}

}  // namespace gluepot::crawler
