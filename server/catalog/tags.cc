#include "server/catalog/tags.h"

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "server/catalog/arn.h"
#include "server/catalog/crawler_records.h"
#include "server/catalog/errors.h"
#include "server/catalog/lookup.h"

namespace gluepot::catalog {
namespace {

using storage::Family;
using storage::Kind;

// Glue can tag these too. gluepot never holds one.
constexpr absl::string_view kOtherTypes[] = {
    "blueprint",   "catalog",     "connection", "customEntityType", "dataQualityRuleset",
    "devEndpoint", "integration", "job",        "mlTransform",      "registry",
    "schema",      "session",     "trigger",    "usageProfile",     "workflow",
};

using TagVisitor = absl::FunctionRef<absl::Status(Tags&)>;

// Tables and functions have ARNs, but AWS lists neither among the resources that take tags.
absl::Status RefuseUntaggable(const Transaction& transaction, const Resource& resource, Kind kind) {
  const std::pair<std::string, std::string> names = absl::StrSplit(resource.path, absl::MaxSplits('/', 1));
  ASSIGN_OR_RETURN(const std::optional<Database> database, FindDatabase(transaction, names.first));
  const std::string missing = absl::StrCat("There is no ", resource.type, " ", resource.path, ".");
  if (!database) return EntityNotFound(missing);
  const std::string key = storage::RecordKey(database->owner, kind, {FoldName(names.second)});
  ASSIGN_OR_RETURN(const auto record, transaction.view().Get(Family::kMeta, key));
  if (!record) return EntityNotFound(missing);
  return InvalidArn("Tables and functions take no tags on Glue. Tag the database, or use Parameters.");
}

// Has `visit` read or change the resource's tags, and puts the result into the transaction.
absl::Status VisitTags(Transaction& transaction, const Resource& resource, TagVisitor visit) {
  if (resource.type == "database") {
    ASSIGN_OR_RETURN(Database database, RequireDatabase(transaction, resource.path));
    RETURN_IF_ERROR(visit(*database.record.mutable_tags()));
    transaction.Put(Family::kMeta, database.Key(), database.record);
    return absl::OkStatus();
  }
  if (resource.type == "crawler") {
    ASSIGN_OR_RETURN(Crawler crawler, RequireCrawler(transaction, resource.path));
    RETURN_IF_ERROR(visit(*crawler.record.mutable_tags()));
    SaveCrawler(transaction, crawler);
    return absl::OkStatus();
  }
  if (resource.type == "catalog" && resource.path.empty()) {
    return GlueError(kInvalidInput, "Tag operations not supported on root catalog", "Tag its databases instead.");
  }
  if (resource.type == "table") return RefuseUntaggable(transaction, resource, Kind::kTable);
  if (resource.type == "userDefinedFunction") return RefuseUntaggable(transaction, resource, Kind::kFunction);
  if (absl::c_linear_search(kOtherTypes, resource.type)) {
    return EntityNotFound(absl::StrCat("There is no ", resource.type, " ", resource.path, "."));
  }
  return InvalidArn(absl::StrCat("Glue has no resources of the type '", resource.type, "'."));
}

absl::Status ChangeTags(const Call& call, absl::string_view arn, absl::string_view operation, TagVisitor change) {
  ASSIGN_OR_RETURN(const Resource resource, ParseArn(call, arn, operation));
  ASSIGN_OR_RETURN(Transaction transaction, call.catalog.WriteCatalog(call.caller));
  RETURN_IF_ERROR(VisitTags(transaction, resource, change));
  return transaction.Commit();
}

}  // namespace

absl::Status AddTags(const Tags& added, Tags& tags) {
  for (const auto& [key, value] : added) {
    if (absl::StartsWithIgnoreCase(key, "aws:")) {
      return GlueError(kInvalidInput, absl::StrCat("The tag key ", key, " has the reserved prefix aws:"),
                       "Only AWS itself sets such tags.");
    }
    tags[key] = value;
  }
  if (tags.size() <= kMaxTagsPerResource) return absl::OkStatus();
  return GlueError(kInvalidInput, absl::StrCat("A resource cannot have more than ", kMaxTagsPerResource, " tags"),
                   absl::StrCat("With those that it has, this one would have ", tags.size(), "."));
}

absl::StatusOr<v1::TagResourceResponse> TagResource(const Call& call, v1::TagResourceRequest& request) {
  RETURN_IF_ERROR(ChangeTags(call, request.resource_arn(), "TagResource",
                             [&](Tags& tags) { return AddTags(request.tags_to_add(), tags); }));
  return v1::TagResourceResponse();
}

absl::StatusOr<v1::UntagResourceResponse> UntagResource(const Call& call, v1::UntagResourceRequest& request) {
  RETURN_IF_ERROR(ChangeTags(call, request.resource_arn(), "UntagResource", [&](Tags& tags) {
    for (const std::string& key : request.tags_to_remove()) tags.erase(key);
    return absl::OkStatus();
  }));
  return v1::UntagResourceResponse();
}

absl::StatusOr<v1::GetTagsResponse> GetTags(const Call& call, v1::GetTagsRequest& request) {
  ASSIGN_OR_RETURN(const Resource resource, ParseArn(call, request.resource_arn(), "GetTags"));
  ASSIGN_OR_RETURN(Transaction transaction, call.catalog.Read(call.caller));
  v1::GetTagsResponse response;
  RETURN_IF_ERROR(VisitTags(transaction, resource, [&](const Tags& tags) {
    *response.mutable_tags() = tags;
    return absl::OkStatus();
  }));
  return response;
}

}  // namespace gluepot::catalog
