#include "server/lake/listed_files.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "absl/numeric/int128.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "proto/support/fold_name.h"
#include "proto/support/printable.h"
#include "proto/support/utf8.h"
#include "server/catalog/errors.h"
#include "server/catalog/governor.h"
#include "server/catalog/listing.h"
#include "server/filter/key_type.h"
#include "server/filter/value.h"
#include "server/lake/file_lists.h"
#include "server/lake/table_format.h"
#include "storage/stable_hash.h"

namespace gluepot::lake {
namespace {

constexpr int kFilePartitionsPerPage = 20'000;

// Where a page begins, in a listing of one version of a table.
struct PlaceInListing {
  static absl::StatusOr<PlaceInListing> Of(const table_formats::FileList& list, const PartitionChoice& choice,
                                           absl::string_view listing, absl::string_view token) {
    const std::string subject = absl::StrCat(listing, "/", list.description().version, "/", choice.expression);
    PlaceInListing place{.scope = absl::StrCat(storage::StableHash(subject)),
                         .now_micros = absl::ToUnixMicros(choice.now)};
    if (token.empty()) return place;
    const std::vector<absl::string_view> parts = absl::StrSplit(token, '_');
    if (parts.size() == 3 && parts[0] == place.scope && absl::SimpleAtoi(parts[1], &place.now_micros) &&
        absl::SimpleAtoi(parts[2], &place.position) && place.position > 0) {
      return place;
    }
    return GlueError(kInvalidInput, "The NextToken is not of this listing, or the table has changed meanwhile.",
                     "Begin the listing again.");
  }

  std::string TokenAt(int64_t next) const { return absl::StrCat(scope, "_", now_micros, "_", next); }

  std::string scope;
  int64_t now_micros = 0;
  int64_t position = 0;
};

// Gives the keys, as ListedPage has them.
absl::StatusOr<std::vector<std::string>> WalkListing(table_formats::FileList& list, const PartitionChoice& choice,
                                                     const PlaceInListing& place,
                                                     table_formats::FileList::Visitor visit) {
  ASSIGN_OR_RETURN(const auto stages,
                   WalkFilesWhere(list, choice.expression, absl::FromUnixMicros(place.now_micros), visit));
  const table_formats::FileList::Description& table = list.description();
  std::vector<std::string> keys;
  for (size_t spec = 0; spec < table.specs.size(); ++spec) {
    if (stages[spec].files == 0 && spec != table.current_spec) continue;
    for (const auto& field : table.specs[spec].fields) {
      if (std::ranges::count(keys, FoldName(field.name)) == 0) keys.push_back(FoldName(field.name));
    }
  }
  return keys;
}

struct FilePartitionSums {
  void Add(const table_formats::ListedFile& file) {
    spec = file.spec;
    ++files;
    bytes += file.size;
    rows = rows && file.rows ? std::optional(*rows + *file.rows) : std::nullopt;
  }

  const table_formats::PartitionSpec* spec = nullptr;
  int64_t files = 0;
  absl::int128 bytes = 0;
  std::optional<absl::int128> rows = 0;
};

using FilePartitions = std::map<std::pair<int, table_formats::PartitionValues>, FilePartitionSums>;

// By spec, and then by values, with whole numbers in their own order.
std::vector<const FilePartitions::value_type*> InListedOrder(const FilePartitions& partitions) {
  using Rank = std::pair<std::optional<int64_t>, std::optional<absl::string_view>>;
  std::map<std::pair<int, std::vector<Rank>>, const FilePartitions::value_type*> ranked;
  for (const FilePartitions::value_type& partition : partitions) {
    std::vector<Rank> ranks;
    ranks.reserve(partition.first.second.size());
    for (const std::optional<std::string>& value : partition.first.second)
      ranks.emplace_back(value ? filter::ParseInteger(*value) : std::nullopt, value);
    ranked.emplace(std::pair(partition.first.first, std::move(ranks)), &partition);
  }
  std::vector<const FilePartitions::value_type*> listed;
  listed.reserve(ranked.size());
  for (const auto& entry : ranked) listed.push_back(entry.second);
  return listed;
}

}  // namespace

absl::StatusOr<absl::flat_hash_map<std::string, files::Object>> FindListedObjects(
    const files::ObjectStore& store, const std::vector<std::string>& paths) {
  std::map<std::string, absl::flat_hash_set<absl::string_view>> by_folder;
  for (const absl::string_view path : paths) {
    const size_t name = path.rfind('/') + 1;
    by_folder[std::string(path.substr(0, name))].insert(path.substr(name));
  }
  absl::flat_hash_map<std::string, files::Object> found;
  for (auto& folder : by_folder) {
    RETURN_IF_ERROR(store.Walk(folder.first, "", [&](const files::Object& object) {
      if (folder.second.erase(object.name) > 0) found.emplace(folder.first + object.name, object);
      return !folder.second.empty();
    }));
  }
  return found;
}

absl::StatusOr<ListedPage> WalkPageOfFiles(table_formats::FileList& list, const PartitionChoice& choice,
                                           absl::string_view listing, absl::string_view token,
                                           absl::FunctionRef<bool()> is_full, table_formats::FileList::Visitor visit) {
  if (choice.registered) {
    return GlueError(kInvalidInput, absl::StrCat(list.description().format, " does not use registered partitions."),
                     "Leave out --registered.");
  }
  ASSIGN_OR_RETURN(const PlaceInListing place, PlaceInListing::Of(list, choice, listing, token));
  ListedPage page;
  int64_t seen = 0;
  const auto visit_in_page = [&](const table_formats::ListedFile& file) {
    if (file.is_delete) return visit(file);
    const int64_t position = seen++;
    if (position < place.position || !page.next_token.empty()) return absl::OkStatus();
    if (position == place.position || !is_full()) return visit(file);
    page.next_token = place.TokenAt(position);
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(page.keys, WalkListing(list, choice, place, visit_in_page));
  return page;
}

std::vector<std::string> ValuesUnderKeys(const table_formats::PartitionSpec& spec,
                                         const table_formats::PartitionValues& values,
                                         const std::vector<std::string>& keys) {
  std::vector<std::string> texts(keys.size());
  for (size_t field = 0; field < spec.fields.size(); ++field) {
    const auto key = std::ranges::find(keys, FoldName(spec.fields[field].name));
    if (key == keys.end()) continue;
    const std::string text = values[field].value_or(std::string(filter::kNullMarker));
    texts[static_cast<size_t>(key - keys.begin())] = IsUtf8(text) ? text : Printable(text);
  }
  return texts;
}

absl::StatusOr<v1::ListFilePartitionsResponse> ListFilePartitions(const catalog::Call& call,
                                                                  v1::ListFilePartitionsRequest& request,
                                                                  const Lake& lake) {
  ASSIGN_OR_RETURN(const catalog::TableView view, catalog::TableView::Read(call, catalog::TableOf(request)));
  RETURN_IF_ERROR(catalog::CheckAllColumnsShow(call, view.transaction, view.table));
  if (!KeepsOwnPartitions(view.definition))
    return GlueError(kInvalidInput, view.table.name.ToString() + " is neither an Iceberg table nor a Delta table.");
  ASSIGN_OR_RETURN(const auto store, lake.StoreFor(call));
  ASSIGN_OR_RETURN(const auto list, table_formats::OpenFileList(*store, view.definition));
  const PartitionChoice choice{.expression = request.expression(), .now = NowOf(request)};
  ASSIGN_OR_RETURN(
      const PlaceInListing place,
      PlaceInListing::Of(*list, choice, "partitions of " + view.table.name.ToString(), request.next_token()));
  FilePartitions partitions;
  const auto add = [&](const table_formats::ListedFile& file) {
    if (!file.is_delete) partitions[{file.spec->id, *file.values}].Add(file);
    return absl::OkStatus();
  };
  ASSIGN_OR_RETURN(const std::vector<std::string> keys, WalkListing(*list, choice, place, add));

  v1::ListFilePartitionsResponse response;
  response.mutable_keys()->Assign(keys.begin(), keys.end());
  response.set_matched(std::ssize(partitions));
  const int limit = catalog::PageSize(request, kFilePartitionsPerPage);
  int64_t position = 0;
  size_t bytes = 0;
  for (const FilePartitions::value_type* listed : InListedOrder(partitions)) {
    const auto& [key, sums] = *listed;
    if (position++ < place.position) continue;
    if (response.partitions_size() == limit || bytes > catalog::kReplyBytes) {
      response.set_next_token(place.TokenAt(position - 1));
      break;
    }
    v1::FilePartition& partition = *response.add_partitions();
    partition.set_spec_id(key.first);
    for (std::string& value : ValuesUnderKeys(*sums.spec, key.second, keys)) partition.add_values(std::move(value));
    partition.mutable_data()->set_files(sums.files);
    partition.mutable_data()->set_bytes(static_cast<int64_t>(sums.bytes));
    if (sums.rows) partition.set_rows(static_cast<int64_t>(*sums.rows));
    bytes += partition.ByteSizeLong();
  }
  return response;
}

}  // namespace gluepot::lake
