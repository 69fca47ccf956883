#include "server/api/authorization.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gluepot/v1/database.pb.h"
#include "gluepot/v1/function.pb.h"
#include "gluepot/v1/table.pb.h"
#include "proto/glue_error.h"
#include "server/api/page.h"
#include "server/catalog/arn.h"
#include "server/catalog/lookup.h"

namespace gluepot::api {
namespace {

namespace pb = google::protobuf;

using catalog::FoldName;
// The ends of ARNs, such as "table/sales/orders".
using Resources = std::vector<std::string>;

std::string Arn(const catalog::Caller& caller, absl::string_view service, absl::string_view resource) {
  absl::string_view partition = "aws";
  if (absl::StartsWith(caller.region, "cn-")) partition = "aws-cn";
  if (absl::StartsWith(caller.region, "us-gov-")) partition = "aws-us-gov";
  return absl::StrCat("arn:", partition, ":", service, ":", service == "iam" ? "" : caller.region, ":", caller.account,
                      ":", resource);
}

std::string DatabaseResource(absl::string_view database) { return absl::StrCat("database/", database); }

std::string ChildResource(storage::Kind kind, absl::string_view database, absl::string_view name) {
  return absl::StrCat(kind == storage::Kind::kTable ? "table/" : "userDefinedFunction/", database, "/", name);
}

// The wildcards must be allowed even if the database is empty, and nothing that it holds may be denied.
absl::Status AddContents(const catalog::Call& call, const std::string& name, Resources& resources) {
  ASSIGN_OR_RETURN(const catalog::Transaction transaction, call.catalog.Read(call.caller));
  ASSIGN_OR_RETURN(const std::optional<catalog::Database> database, catalog::FindDatabase(transaction, name));
  for (const storage::Kind kind : {storage::Kind::kTable, storage::Kind::kFunction}) {
    resources.push_back(ChildResource(kind, name, "*"));
    if (!database) continue;
    const auto add = [&](absl::string_view key, absl::string_view) {
      resources.push_back(ChildResource(kind, name, storage::ConsumeText(key).value_or("")));
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(transaction.view().ForEach(storage::Family::kMeta, storage::RecordKey(database->owner, kind), add));
  }
  return absl::OkStatus();
}

absl::StatusOr<Resources> ResourcesInArn(const catalog::Call& call, const Traits& traits, const pb::Message& request) {
  ASSIGN_OR_RETURN(const catalog::Resource resource,
                   catalog::ParseArn(call, TextField(request, "resource_arn"), traits.operation));
  if (resource.type == "database") return Resources{"catalog", DatabaseResource(FoldName(resource.path))};
  return Resources{resource.path.empty() ? resource.type : absl::StrCat(resource.type, "/", resource.path)};
}

Resources CrawlersOf(const pb::Message& request) {
  const pb::FieldDescriptor* batch = request.GetDescriptor()->FindFieldByName("crawler_names");
  if (batch == nullptr) return {"crawler/" + TextField(request, "name")};
  Resources resources;
  for (int i = 0; i < request.GetReflection()->FieldSize(request, batch); ++i) {
    resources.push_back("crawler/" + request.GetReflection()->GetRepeatedString(request, batch, i));
  }
  return resources;
}

absl::StatusOr<Resources> ResourcesOf(const catalog::Call& call, const Traits& traits, const Subject& subject,
                                      const pb::Message& request) {
  const std::string database = FoldName(subject.database);
  Resources resources = {"catalog"};
  if (!database.empty()) resources.push_back(DatabaseResource(database));
  switch (traits.scope) {
    case Scope::kCatalog:
    case Scope::kDatabase:
      break;
    case Scope::kDatabaseAndContents:
      RETURN_IF_ERROR(AddContents(call, database, resources));
      break;
    case Scope::kTable:
      for (const std::string& table : TablesOf(subject, request)) {
        resources.push_back(ChildResource(storage::Kind::kTable, database, table));
      }
      break;
    case Scope::kFunction:  // An update can rename, and then needs both names.
      for (const std::string& name :
           {TextField(request, "function_name"), InnerTextField(request, "function_input", "function_name")}) {
        if (!name.empty()) resources.push_back(ChildResource(storage::Kind::kFunction, database, FoldName(name)));
      }
      break;
    case Scope::kResourceArn:
      return ResourcesInArn(call, traits, request);
    case Scope::kCrawler:
      return CrawlersOf(request);
    case Scope::kEverything:
      return Resources{"*"};
  }
  return resources;
}

std::vector<absl::string_view> ActionsOf(const Traits& traits, const pb::Message& request) {
  std::vector<absl::string_view> actions = {traits.action_instead.empty() ? traits.operation : traits.action_instead};
  if (!traits.action_too.empty()) actions.push_back(traits.action_too);
  const pb::FieldDescriptor* tags = request.GetDescriptor()->FindFieldByName("tags");
  const bool sets_tags = tags != nullptr && traits.effect != Effect::kReads;
  if (sets_tags && request.GetReflection()->FieldSize(request, tags) > 0) actions.emplace_back("TagResource");
  return actions;
}

absl::Status Check(const catalog::Caller& caller, const catalog::AccessPolicy& policy, absl::string_view action_name,
                   const Resources& resources) {
  constexpr size_t kResourcesInHint = 4;
  const std::string action = absl::StrCat("glue:", action_name);
  for (const std::string& resource : resources) {
    const std::string arn = resource == "*" ? resource : Arn(caller, "glue", resource);
    const catalog::PolicyStatement* statement = policy.Decide(action, arn);
    if (statement != nullptr && statement->allows) continue;
    const std::string refusal = absl::StrCat("User: ", Arn(caller, "iam", "user/" + caller.access_key),
                                             " is not authorized to perform: ", action, " on resource: ", arn);
    if (statement != nullptr) {
      return GlueError(kAccessDenied, refusal + " with an explicit deny in an identity-based policy",
                       statement->label + " of the key's policy denies it.");
    }
    return GlueError(kAccessDenied,
                     absl::StrCat(refusal, " because no identity-based policy allows the ", action, " action"),
                     absl::StrCat("The call needs ", action, " on each of ",
                                  absl::StrJoin(absl::MakeSpan(resources).subspan(0, kResourcesInHint), ", "),
                                  resources.size() > kResourcesInHint ? " and more." : "."));
  }
  return absl::OkStatus();
}

Resources ResourcesOfItem(Listed listed, absl::string_view item) {
  const auto text = [item](int field_number) { return absl::StrJoin(TextsIn(item, field_number), ""); };
  if (listed == Listed::kDatabases) return {DatabaseResource(text(v1::Database::kNameFieldNumber))};
  if (listed == Listed::kTables) {
    const std::string database = text(v1::Table::kDatabaseNameFieldNumber);
    return {DatabaseResource(database),
            ChildResource(storage::Kind::kTable, database, text(v1::Table::kNameFieldNumber))};
  }
  const std::string database = text(v1::UserDefinedFunction::kDatabaseNameFieldNumber);
  return {DatabaseResource(database),
          ChildResource(storage::Kind::kFunction, database, text(v1::UserDefinedFunction::kFunctionNameFieldNumber))};
}

}  // namespace

absl::Status Authorize(const catalog::Call& call, const catalog::AccessPolicy& policy, const Traits& traits,
                       const Subject& subject, const pb::Message& request) {
  ASSIGN_OR_RETURN(const Resources resources, ResourcesOf(call, traits, subject, request));
  for (const absl::string_view action : ActionsOf(traits, request)) {
    RETURN_IF_ERROR(Check(call.caller, policy, action, resources));
  }
  return absl::OkStatus();
}

std::string HideForbidden(const catalog::Caller& caller, const catalog::AccessPolicy& policy, const Traits& traits,
                          const pb::Descriptor& type, std::string reply) {
  if (traits.listed == Listed::kNothing) return reply;
  Page page(type, reply);
  std::erase_if(page.items, [&](absl::string_view item) {
    return !Check(caller, policy, traits.operation, ResourcesOfItem(traits.listed, item)).ok();
  });
  return page.Encode();
}

}  // namespace gluepot::api
