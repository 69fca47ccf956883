#include "server/iceberg/glue_spelling.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "proto/codec/json.h"
#include "proto/codec/schema.h"
#include "server/iceberg/columns.h"
#include "server/iceberg/metadata.h"
#include "server/iceberg/schema.h"

namespace gluepot::iceberg {
namespace {

constexpr int kSnapshotsSummarized = 100;

void Require(const absl::Status& status) {
  if (!status.ok()) Refuse(status.message());
}

enum class Spelling { kGlue, kIceberg };

// Gives each member that `schema` has its name in the `target` spelling: Glue's SchemaId is Iceberg's schema-id. The
// keys of maps and documents are the user's, and stay.
Object Respell(const Object& given, const codec::Schema& schema, Spelling target) {
  const bool to_glue = target == Spelling::kGlue;
  Object result;
  for (const codec::Member& member : schema.members) {
    const std::string iceberg_name = absl::StrReplaceAll(member.field->name(), {{"_", "-"}});
    const std::string& old_name = to_glue ? iceberg_name : member.name;
    const std::string& new_name = to_glue ? member.name : iceberg_name;
    const Value* value = Find(given, old_name);
    if (value == nullptr) continue;

    if (iceberg_name == "format-version") {
      result[new_name] = Print(*value);  // Glue has this number as a string.
    } else if (member.message == nullptr) {
      result[new_name] = *value;
    } else if (value->is_array()) {
      Array& items = result[new_name].emplace_array();
      for (const Value& item : value->get_array())
        items.push_back(Respell(AsObject(item, iceberg_name), *member.message, target));
    } else {
      result[new_name] = Respell(AsObject(*value, iceberg_name), *member.message, target);
    }
  }
  return result;
}

// What one of Iceberg's updates takes from a part of Glue's IcebergTableUpdate.
enum class Takes {
  kPart,   // The part as it is.
  kId,     // The id of the schema, spec or order.
  kNames,  // The keys of the map.
};

struct UpdateSpelling {
  const char* action;
  const char* part;    // Of Glue's update, in Iceberg's spelling.
  const char* member;  // Of Iceberg's update.
  Takes takes = Takes::kPart;
  const char* id_in_part = nullptr;
  bool is_implied = true;  // An update that has the part, and no Action, does this.
};

// In the order in which an update without an Action does them.
constexpr UpdateSpelling kUpdateSpellings[] = {
    {"add-schema", "schema", "schema"},
    {"set-current-schema", "schema", "schema-id", Takes::kId, "schema-id"},
    {"add-spec", "partition-spec", "spec"},
    {"set-default-spec", "partition-spec", "spec-id", Takes::kId, "spec-id"},
    {"add-sort-order", "sort-order", "sort-order"},
    {"set-default-sort-order", "sort-order", "sort-order-id", Takes::kId, "order-id"},
    {"set-location", "location", "location"},
    {"set-properties", "properties", "updates"},
    {.action = "remove-properties",
     .part = "properties",
     .member = "removals",
     .takes = Takes::kNames,
     .is_implied = false},
    {"add-encryption-key", "encryption-key", "encryption-key"},
    {.action = "remove-encryption-key", .part = "key-id", .member = "key-id", .is_implied = false}};

// Stands for the schema, spec or order that the commit has added last.
constexpr int64_t kLastAdded = -1;

Value TakeFrom(const Value& part, const UpdateSpelling& spelling, bool has_action) {
  if (spelling.takes == Takes::kPart) return part;
  if (spelling.takes == Takes::kId) {
    if (!has_action) return kLastAdded;
    return IntegerOr(part.get_object(), spelling.id_in_part, kLastAdded);
  }
  Array names;
  for (const auto& property : part.get_object()) names.emplace_back(property.key());
  return names;
}

void AddUpdates(const v1::IcebergTableUpdate& update, Array& updates) {
  const Object given = ToTree(update);
  for (const UpdateSpelling& spelling : kUpdateSpellings) {
    const bool is_implied = spelling.is_implied && Find(given, spelling.part) != nullptr;
    const bool is_wanted = update.has_action() ? update.action() == spelling.action : is_implied;
    if (!is_wanted) continue;
    Object step;
    step[spelling.member] = TakeFrom(Member(given, spelling.part), spelling, update.has_action());
    step["action"] = spelling.action;
    updates.push_back(std::move(step));
  }
}

void SummarizeSnapshots(const Object& metadata, v1::DescribeIcebergTableResponse& summary) {
  const Array& snapshots = ItemsIfAny(metadata, "snapshots");
  summary.set_snapshot_count(std::ssize(snapshots));
  for (auto item = snapshots.rbegin(); item != snapshots.rend() && summary.snapshots_size() < kSnapshotsSummarized;
       ++item) {
    const Object& snapshot = AsObject(*item, "snapshots");
    const Object& facts = PartIfAny(snapshot, "summary");
    v1::IcebergSnapshotSummary& line = *summary.add_snapshots();
    line.set_id(absl::StrCat(Integer(snapshot, "snapshot-id")));
    line.set_time(static_cast<double>(Integer(snapshot, "timestamp-ms")) / 1000);
    if (Find(facts, "operation") != nullptr) line.set_operation(Text(facts, "operation"));
    if (Find(facts, "total-records") != nullptr) line.set_records(Text(facts, "total-records"));
    for (const auto& [name, ref] : PartIfAny(metadata, "refs")) {
      if (Member(AsObject(ref, "refs"), "snapshot-id") == Member(snapshot, "snapshot-id"))
        line.add_refs(std::string(name));
    }
  }
}

}  // namespace

Object ToTree(const google::protobuf::Message& message) {
  std::string json;
  Require(codec::AppendWireAsJson(*message.GetDescriptor(), message.SerializeAsString(), json));
  const Value tree = Parse(json, "A Type or a default");
  return Respell(tree.get_object(), codec::SchemaOf(*message.GetDescriptor()), Spelling::kIceberg);
}

void FromTree(const Object& tree, google::protobuf::Message& message) {
  const Object respelled = Respell(tree, codec::SchemaOf(*message.GetDescriptor()), Spelling::kGlue);
  const absl::StatusOr<std::string> wire = codec::JsonToWire(*message.GetDescriptor(), Print(respelled));
  Require(wire.status());
  if (!message.ParseFromString(*wire)) Refuse("It cannot be read as ", message.GetDescriptor()->name());
}

Object CommitOf(const v1::UpdateIcebergTableInput& input) {
  Object commit;
  Array& updates = EditItems(commit, "updates");
  for (const v1::IcebergTableUpdate& update : input.updates()) AddUpdates(update, updates);
  return commit;
}

v1::DescribeIcebergTableResponse Summarize(const Object& metadata) {
  v1::DescribeIcebergTableResponse summary;
  summary.set_format_version(static_cast<int32_t>(Integer(metadata, "format-version")));
  const Fields fields = IndexSchema(CurrentSchema(metadata), summary.format_version());
  for (const Value& item : Items(CurrentSchema(metadata), "fields")) {
    const Object& field = item.get_object();
    v1::IcebergFieldSummary& line = *summary.add_fields();
    line.set_id(Integer(field, "id"));
    line.set_name(Text(field, "name"));
    line.set_type(DescribeType(Member(field, "type")));
    line.set_required(Member(field, "required") == true);
  }
  for (const Value& item : Items(DefaultSpec(metadata), "fields")) {
    const Object& field = AsObject(item, "fields");
    const auto source = fields.find(Integer(field, "source-id"));
    const std::string column = source == fields.end() ? "" : source->second.name;
    summary.add_partitioning(absl::StrCat(Text(field, "transform"), "(", column, ") as ", Text(field, "name")));
  }
  SummarizeSnapshots(metadata, summary);
  return summary;
}

}  // namespace gluepot::iceberg
