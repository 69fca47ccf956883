#include "server/glue/crawler_records.h"

#include <re2/re2.h>

#include "absl/strings/str_split.h"
#include "gluepot/v1/fixture.pb.h"
#include "proto/codec/json.h"
#include "server/catalog/defaults.h"
#include "server/catalog/errors.h"

namespace gluepot::glue {
namespace {

absl::Status InvalidConfiguration(absl::string_view cause) {
  return GlueError(kInvalidInput, absl::StrCat("Crawler configuration not valid: ", cause),
                   R"(It is JSON such as {"Version": 1.0, "CreatePartitionIndex": false}.)");
}

absl::Status CheckChoice(absl::string_view member, const std::string& given, absl::string_view allowed) {
  if (given.empty() || given == allowed) return absl::OkStatus();
  return InvalidConfiguration(absl::StrCat(member, " can only be ", allowed, ", not '", given, "'"));
}

absl::Status CheckTargets(const v1::Crawler& crawler) {
  constexpr int kMaxSampleSize = 249;
  if (TargetKindsOf(crawler).empty()) {
    return GlueError(kInvalidInput, "Targets are not defined", "Give Targets.S3Targets a Path.");
  }
  for (const v1::S3Target& target : crawler.targets().s3_targets()) {
    if (target.path().empty()) return GlueError(kInvalidInput, "An S3 target needs a Path");
    if (crawler.database_name().empty())
      return GlueError(kInvalidInput, "A crawler with an S3 target needs a DatabaseName");
    if (target.has_sample_size() && (target.sample_size() < 1 || target.sample_size() > kMaxSampleSize)) {
      return GlueError(kInvalidInput, absl::StrCat("SampleSize must be between 1 and ", kMaxSampleSize));
    }
  }
  return absl::OkStatus();
}

void SettleSchedule(v1::Crawler& crawler) {
  if (crawler.schedule().schedule_expression().empty()) {
    crawler.clear_schedule();
  } else if (!crawler.schedule().has_state()) {
    crawler.mutable_schedule()->set_state("SCHEDULED");
  }
}

// `member` is named by its message, as in "Partitions.UpdateBehavior".
absl::Status UnsupportedKey(const std::string& member) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(member, absl::MaxSplits('.', 1));
  const bool is_output = parts.first == "Tables" || parts.first == "Partitions";
  const std::string parent = parts.first == "CrawlerConfiguration" ? "Configuration" : parts.first;
  return GlueError(kInvalidInput, absl::StrCat(is_output ? "CrawlerOutput." : "", parent,
                                               " contains unsupported keys: ", parts.second, "."));
}

absl::Status SettlePolicies(v1::Crawler& crawler) {
  v1::SchemaChangePolicy& policy = *crawler.mutable_schema_change_policy();
  if (!policy.has_update_behavior()) policy.set_update_behavior("UPDATE_IN_DATABASE");
  if (!policy.has_delete_behavior()) policy.set_delete_behavior("DEPRECATE_IN_DATABASE");
  v1::RecrawlPolicy& recrawl = *crawler.mutable_recrawl_policy();
  if (!recrawl.has_recrawl_behavior()) recrawl.set_recrawl_behavior("CRAWL_EVERYTHING");
  v1::LineageConfiguration& lineage = *crawler.mutable_lineage_configuration();
  if (!lineage.has_crawler_lineage_settings()) lineage.set_crawler_lineage_settings("DISABLE");
  if (recrawl.recrawl_behavior() != "CRAWL_NEW_FOLDERS_ONLY" ||
      (policy.update_behavior() == "LOG" && policy.delete_behavior() == "LOG")) {
    return absl::OkStatus();
  }
  return GlueError(kInvalidInput,
                   R"(The SchemaChangePolicy for "Crawl new folders only" Amazon S3 target can have only )"
                   "LOG DeleteBehavior value and LOG UpdateBehavior value.");
}

absl::Status SettleCrawler(google::protobuf::Message& definition) {
  auto& crawler = static_cast<v1::Crawler&>(definition);
  static const RE2 role_arn("^arn:[^:]*:iam::[^:]*:role/");
  RE2::Replace(crawler.mutable_role(), role_arn, "");
  if (crawler.role().empty()) return GlueError(kInvalidInput, "A crawler needs a Role", "Any name will do here.");
  RETURN_IF_ERROR(CheckTargets(crawler));
  SettleSchedule(crawler);
  RETURN_IF_ERROR(SettlePolicies(crawler));
  RETURN_IF_ERROR(ConfigurationOf(crawler).status());
  if (!crawler.has_creation_time()) crawler.set_creation_time(catalog::Now());
  if (!crawler.has_last_updated()) crawler.set_last_updated(crawler.creation_time());
  if (!crawler.has_version()) crawler.set_version(1);
  crawler.clear_catalog_id();
  crawler.clear_state();
  crawler.clear_crawl_elapsed_time();
  crawler.clear_sent_empty();
  return absl::OkStatus();
}

}  // namespace

const catalog::ObjectKind kCrawlerKind = {
    .letter = storage::Kind::kCrawler,
    .noun = "crawler",
    .arn_type = "crawler",
    .fixture_member = v1::FixtureRecord::kCrawlerFieldNumber,
    .name_of = [](const google::protobuf::Message& crawler) { return static_cast<const v1::Crawler&>(crawler).name(); },
    .not_found =
        [](absl::string_view name) { return absl::StrCat("Crawler entry with name ", name, " does not exist"); },
    .settle = SettleCrawler,
};

absl::StatusOr<std::vector<Crawler>> CrawlersWithCrawls(const catalog::ReadTransaction& transaction) {
  std::vector<Crawler> crawlers;
  RETURN_IF_ERROR(Crawler::ForEach(transaction, [&](Crawler crawler) {
    if (crawler.record.job_id() != 0) crawlers.push_back(std::move(crawler));
    return absl::OkStatus();
  }));
  return crawlers;
}

absl::Status DisownCrawls(catalog::Transaction& transaction) {
  ASSIGN_OR_RETURN(std::vector<Crawler> crawlers, CrawlersWithCrawls(transaction));
  for (Crawler& crawler : crawlers) {
    crawler.record.set_job_id(storage::NewId());
    crawler.Put(transaction);
  }
  return absl::OkStatus();
}

absl::StatusOr<internal::CrawlerConfiguration> ConfigurationOf(const v1::Crawler& crawler) {
  internal::CrawlerConfiguration configuration;
  if (crawler.configuration().empty()) return configuration;
  std::vector<std::string> unknown;
  const auto wire =
      codec::RecordToWire(*internal::CrawlerConfiguration::descriptor(), crawler.configuration(), unknown);
  if (!wire.ok()) return InvalidConfiguration(wire.status().message());
  if (!unknown.empty()) return UnsupportedKey(unknown.front());
  RETURN_IF_ERROR(catalog::ParseInto(*wire, configuration));
  if (configuration.version() != 1) return InvalidConfiguration("Version must be 1.0");
  const auto& output = configuration.crawler_output();
  const auto& grouping = configuration.grouping();
  RETURN_IF_ERROR(
      CheckChoice("Tables.AddOrUpdateBehavior", output.tables().add_or_update_behavior(), "MergeNewColumns"));
  RETURN_IF_ERROR(
      CheckChoice("Partitions.AddOrUpdateBehavior", output.partitions().add_or_update_behavior(), "InheritFromTable"));
  RETURN_IF_ERROR(CheckChoice("TableGroupingPolicy", grouping.table_grouping_policy(), "CombineCompatibleSchemas"));
  if ((grouping.has_table_level_configuration() && grouping.table_level_configuration() < 1) ||
      (output.tables().has_table_threshold() && output.tables().table_threshold() < 1)) {
    return InvalidConfiguration("TableLevelConfiguration and TableThreshold must be 1 or more");
  }
  return configuration;
}

std::vector<std::string> TargetKindsOf(const v1::Crawler& crawler) {
  std::vector<const google::protobuf::FieldDescriptor*> members;
  v1::CrawlerTargets::GetReflection()->ListFields(crawler.targets(), &members);
  std::vector<std::string> kinds;
  for (const google::protobuf::FieldDescriptor* member : members) {
    if (member->message_type() != nullptr) kinds.emplace_back(member->json_name());
  }
  return kinds;
}

}  // namespace gluepot::glue
