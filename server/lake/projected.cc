#include "server/lake/projected.h"

#include "server/catalog/errors.h"
#include "server/catalog/listing.h"
#include "server/glue/partition_reads.h"
#include "server/lake/partition_walk.h"
#include "server/projection/projection.h"

namespace gluepot::lake {
namespace {

constexpr absl::string_view kProjectedListing = "partitions";
constexpr int64_t kMostProjectedSkipped = 10'000'000;

}  // namespace

absl::StatusOr<v1::ProjectPartitionsResponse> ProjectPartitions(const catalog::Call& call,
                                                                v1::ProjectPartitionsRequest& request) {
  ASSIGN_OR_RETURN(const catalog::TableView view, catalog::TableView::Read(call, catalog::TableOf(request)));
  v1::ProjectPartitionsResponse response;
  response.set_projected(projection::IsProjected(view.definition));
  if (!response.projected()) {
    if (request.next_token().empty()) return response;
    return catalog::InvalidToken("The table has no projection. Start again without a token.");
  }
  const int limit = catalog::PageSize(request, catalog::kDefaultPartitionsPerPage);
  size_t bytes = 0;
  const auto add = [&](const v1::Partition& partition, absl::string_view) -> Pause {
    if (response.partitions_size() == limit || bytes > catalog::kReplyBytes) return "";
    bytes += (*response.add_partitions() = partition).ByteSizeLong();
    return std::nullopt;
  };
  const PartitionChoice choice{.expression = request.expression(), .now = NowOf(request), .as_one_scan = false};
  ASSIGN_OR_RETURN(std::string token, WalkPartitions(call, view, choice, kProjectedListing, request.next_token(), add));
  if (!token.empty()) response.set_next_token(std::move(token));
  return response;
}

absl::StatusOr<v1::SkipPartitionsResponse> SkipPartitions(const catalog::Call& call,
                                                          v1::SkipPartitionsRequest& request) {
  if (!request.projected()) return glue::SkipRegistered(call, request);
  ASSIGN_OR_RETURN(const catalog::TableView view, catalog::TableView::Read(call, catalog::TableOf(request)));
  v1::SkipPartitionsResponse response;
  response.set_skipped(0);
  if (!projection::IsProjected(view.definition)) return response;
  const auto pass = [&](const v1::Partition&, absl::string_view) -> absl::StatusOr<Pause> {
    if (response.skipped() == request.count()) return Pause("");
    if (response.skipped() == kMostProjectedSkipped) {
      return GlueError(kInvalidInput,
                       absl::StrCat("At most ", kMostProjectedSkipped, " projected partitions can be skipped."),
                       "Narrow the filter.");
    }
    response.set_skipped(response.skipped() + 1);
    return Pause();
  };
  const PartitionChoice choice{.expression = request.expression(), .now = absl::Now(), .as_one_scan = false};
  ASSIGN_OR_RETURN(std::string token, WalkPartitions(call, view, choice, kProjectedListing, "", pass));
  if (!token.empty()) response.set_next_token(std::move(token));
  return response;
}

}  // namespace gluepot::lake
