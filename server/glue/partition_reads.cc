#include "server/glue/partition_reads.h"

#include "absl/container/flat_hash_set.h"
#include "server/catalog/errors.h"
#include "server/catalog/governor.h"
#include "server/catalog/links.h"
#include "server/catalog/listing.h"
#include "server/catalog/page_token.h"
#include "server/filter/glue_plan.h"
#include "server/filter/warnings.h"
#include "server/partitions/partition_query.h"
#include "server/partitions/partition_row.h"
#include "server/partitions/shared_parts.h"

namespace gluepot::glue {
namespace {

using storage::Family;

// The matches of one page, in one buffer.
class PageMatches {
 public:
  void Add(absl::string_view entry, absl::string_view encoded_values) {
    const size_t begin = bytes_.size();
    bytes_.append(entry.data(), entry.size());
    places_.push_back({begin, bytes_.size() - encoded_values.size(), bytes_.size()});
  }

  std::string Entry(size_t i) const { return bytes_.substr(places_[i].begin, places_[i].end - places_[i].begin); }

  std::vector<absl::string_view> EncodedValues() const {
    std::vector<absl::string_view> values;
    values.reserve(places_.size());
    for (const Place& place : places_) values.emplace_back(&bytes_[place.values], place.end - place.values);
    return values;
  }

 private:
  struct Place {
    size_t begin, values, end;
  };

  std::string bytes_;
  std::vector<Place> places_;
};

struct Fetched {
  size_t handled = 0;  // The others did not fit the page.
  size_t missing = 0;
};

using RowSource = absl::FunctionRef<absl::Status(storage::View::Visitor)>;

// Adds `count` rows to `page` until it is full.
absl::StatusOr<Fetched> FetchRows(const catalog::Call& call, const catalog::ReadTransaction& transaction,
                                  const catalog::Table& table, size_t count, RowSource read,
                                  partitions::RowReader::Columns columns, catalog::PageBuilder& page) {
  ASSIGN_OR_RETURN(const catalog::ShownColumns shown, catalog::ColumnsShown(call, transaction, table));
  Fetched fetched;
  partitions::RowReader reader(transaction.view(), table);
  std::string trimmed;
  const auto encode = [&](absl::string_view row) -> absl::StatusOr<absl::string_view> {
    ASSIGN_OR_RETURN(const absl::string_view whole, reader.Encoded(row, columns));
    if (shown.AreAll()) return whole;
    ASSIGN_OR_RETURN(trimmed, shown.TrimPartition(whole));
    return trimmed;
  };
  absl::Status failure;
  const auto add = [&](size_t i, std::optional<absl::string_view> row) {
    if (row) {
      const absl::StatusOr<absl::string_view> partition = encode(*row);
      if (!partition.ok()) failure = partition.status();
      if (partition.ok() && i == 0) page.Expect(count, partition->size());
      if (!partition.ok() || !page.Add(*partition)) return false;
    }
    fetched.missing += row ? 0 : 1;
    ++fetched.handled;
    return true;
  };
  RETURN_IF_ERROR(read(add));
  RETURN_IF_ERROR(failure);
  return fetched;
}

absl::StatusOr<partitions::Segment> SegmentOf(const v1::GetPartitionsRequest& request) {
  if (!request.has_segment()) return partitions::Segment{};
  const partitions::Segment segment{request.segment().segment_number(), request.segment().total_segments()};
  if (segment.number < segment.total) return segment;
  return GlueError(
      kInvalidInput, "SegmentNumber must be less than TotalSegments",
      absl::StrCat("With ", segment.total, " segments the numbers run from 0 to ", segment.total - 1, "."));
}

// All that decides which partitions a listing holds, and in what order.
std::string ListingIdentity(const catalog::Table& table, const std::string& expression,
                            const partitions::Segment& segment) {
  std::string identity = absl::StrCat(table.RowKey(), segment.number, "/", segment.total, "/");
  storage::AppendText(expression, identity);
  for (const internal::KeyRecord& key : table.record.keys()) {
    storage::AppendText(key.name(), identity);
    storage::AppendText(key.type(), identity);
  }
  return identity;
}

}  // namespace

absl::StatusOr<catalog::Encoded<v1::GetPartitionResponse>> GetPartition(const catalog::Call& call,
                                                                        v1::GetPartitionRequest& request) {
  ASSIGN_OR_RETURN(const std::string id, partitions::EncodeValues(request.partition_values()));
  ASSIGN_OR_RETURN(const catalog::OpenTable open,
                   catalog::ReadTable(call, catalog::TableOf(request), catalog::TableLink::kFollowIfFirst));
  const auto& [transaction, table] = open;
  ASSIGN_OR_RETURN(const auto row, transaction.view().Get(Family::kRows, table.RowKey(id)));
  if (!row) return catalog::PartitionNotFound(catalog::kCannotFindPartition, table.name, id);
  catalog::Encoded<v1::GetPartitionResponse> response;
  partitions::RowReader reader(transaction.view(), table);
  ASSIGN_OR_RETURN(const absl::string_view whole, reader.Encoded(*row));
  ASSIGN_OR_RETURN(const catalog::ShownColumns shown, catalog::ColumnsShown(call, transaction, table));
  ASSIGN_OR_RETURN(const std::string partition, shown.TrimPartition(whole));
  response.Add(v1::GetPartitionResponse::kPartitionFieldNumber, partition);
  return response;
}

absl::StatusOr<catalog::Encoded<v1::BatchGetPartitionResponse>> BatchGetPartition(
    const catalog::Call& call, v1::BatchGetPartitionRequest& request) {
  using Response = v1::BatchGetPartitionResponse;
  std::vector<const v1::PartitionValueList*> wanted;
  std::vector<std::string> ids;
  absl::flat_hash_set<std::string> seen;
  for (const v1::PartitionValueList& partition : request.partitions_to_get()) {
    ASSIGN_OR_RETURN(std::string id, partitions::EncodeValues(partition.values()));
    if (!seen.insert(id).second) continue;
    wanted.push_back(&partition);
    ids.push_back(std::move(id));
  }
  ASSIGN_OR_RETURN(const catalog::OpenTable open,
                   catalog::ReadTable(call, catalog::TableOf(request), catalog::TableLink::kFollowIfFirst));
  const auto& [transaction, table] = open;
  // Nearly all of the request may come back as UnprocessedKeys.
  catalog::PageBuilder page(Response::kPartitionsFieldNumber, static_cast<int>(ids.size()), request.ByteSizeLong());
  const auto read = [&](storage::View::Visitor visit) {
    return open.transaction.view().GetMany(Family::kRows, open.table.RowKey(),
                                           std::vector<absl::string_view>(ids.begin(), ids.end()), visit);
  };
  ASSIGN_OR_RETURN(const Fetched fetched,
                   FetchRows(call, transaction, table, ids.size(), read, partitions::RowReader::Columns::kKeep, page));
  catalog::Encoded<Response> response = page.Finish<Response>();
  for (size_t i = fetched.handled; i < wanted.size(); ++i) {
    response.Add(Response::kUnprocessedKeysFieldNumber, catalog::Serialize(*wanted[i]));
  }
  return response;
}

absl::StatusOr<catalog::Reply> GetPartitions(const catalog::Call& call, v1::GetPartitionsRequest& request) {
  ASSIGN_OR_RETURN(const partitions::Segment segment, SegmentOf(request));
  ASSIGN_OR_RETURN(const catalog::OpenTable open,
                   catalog::ReadTable(call, catalog::TableOf(request), catalog::TableLink::kFollowIfFirst));
  const auto& [transaction, table] = open;
  ASSIGN_OR_RETURN(partitions::PartitionQuery query, partitions::PartitionQuery::Plan(table, request.expression()));
  const std::string listing = ListingIdentity(table, request.expression(), segment);
  ASSIGN_OR_RETURN(const catalog::PagePosition start, catalog::DecodePageToken(listing, request.next_token()));
  if (!request.next_token().empty() && !query.Pin(start.index_id)) {
    return catalog::InvalidToken(
        "The index that this listing was reading has been deleted. Start again without a token.");
  }

  const int limit = catalog::PageSize(request, catalog::kDefaultPartitionsPerPage);
  const partitions::ScanOptions options{segment, start.resume_at, limit, call.catalog.limits().keys_per_page,
                                        call.catalog.limits().steps_per_seek};
  PageMatches matches;
  const auto keep = [&](absl::string_view entry, absl::string_view values) { matches.Add(entry, values); };
  ASSIGN_OR_RETURN(partitions::ScanResult scan, query.Scan(transaction.view(), options, call.caller_gone, keep));

  const std::vector<absl::string_view> ids = matches.EncodedValues();
  catalog::PageBuilder page(v1::GetPartitionsResponse::kPartitionsFieldNumber, limit);
  const auto read = [&](storage::View::Visitor visit) {
    return query.ReadRows(open.transaction.view(), scan, ids, visit);
  };
  const auto columns = request.exclude_column_schema() ? partitions::RowReader::Columns::kExclude
                                                       : partitions::RowReader::Columns::kKeep;
  ASSIGN_OR_RETURN(const Fetched fetched, FetchRows(call, transaction, table, ids.size(), read, columns, page));
  if (fetched.missing > 0) {
    return absl::DataLossError(
        absl::StrCat("An index of ", table.name.ToString(), " lists a partition that has no row"));
  }
  catalog::ScanReport report{.access = filter::AccessName(query.plan().access),
                             .index_name = query.index_name(),
                             .examined = scan.examined,
                             .returned = static_cast<int64_t>(fetched.handled),
                             .glue_would_scan = !filter::PlanAsGlue(query.filter(), query.indexes()).index_name,
                             .is_next_page = !request.next_token().empty()};
  if (filter::MayWarn(query.filter())) report.table_to_sample = table.owner.table;
  report.is_elsewhere =
      transaction.caller().account != call.caller.account || transaction.caller().region != call.caller.region;
  if (fetched.handled < ids.size()) scan.resume_at = matches.Entry(fetched.handled);
  const std::string token =
      scan.resume_at ? catalog::EncodePageToken(listing, {*scan.resume_at, query.index_id()}) : "";
  return catalog::Reply{page.Finish<v1::GetPartitionsResponse>(token).bytes, std::move(report)};
}

absl::StatusOr<v1::SkipPartitionsResponse> SkipRegistered(const catalog::Call& call,
                                                          const v1::SkipPartitionsRequest& request) {
  ASSIGN_OR_RETURN(const catalog::OpenTable open,
                   catalog::ReadTable(call, catalog::TableOf(request), catalog::TableLink::kFollowIfFirst));
  ASSIGN_OR_RETURN(const auto query, partitions::PartitionQuery::Plan(open.table, request.expression()));
  const auto pass = [](absl::string_view, absl::string_view) {};
  ASSIGN_OR_RETURN(const partitions::ScanResult scan,
                   query.Scan(open.transaction.view(), {.max_matches = request.count()}, call.caller_gone, pass));
  v1::SkipPartitionsResponse response;
  response.set_skipped(scan.matched);
  if (scan.resume_at) {
    const std::string listing = ListingIdentity(open.table, request.expression(), {});
    response.set_next_token(catalog::EncodePageToken(listing, {*scan.resume_at, query.index_id()}));
  }
  return response;
}

}  // namespace gluepot::glue
