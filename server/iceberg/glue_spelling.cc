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

// Between the names of Glue's JSON and Iceberg's.
Object Respell(const Object& given, const codec::Schema& schema, bool to_glue) {
  Object result;
  for (const codec::Member& member : schema.members) {
    const std::string hyphenated = absl::StrReplaceAll(member.field->name(), {{"_", "-"}});
    const Value* value = Find(given, to_glue ? hyphenated : member.name);
    if (value == nullptr) continue;
    Value& copy = result[to_glue ? member.name : hyphenated] = *value;
    if (hyphenated == "format-version") copy = Print(*value);
    if (member.message == nullptr) continue;
    for (Value& item : copy.is_array() ? absl::MakeSpan(copy.get_array()) : absl::MakeSpan(&copy, 1))
      item = Respell(AsObject(item, hyphenated), *member.message, to_glue);
  }
  return result;
}

void AddUpdates(const v1::IcebergTableUpdate& update, Array& updates) {
  const Object given = ToTree(update);
  const bool is_whole = !update.has_action();
  const auto add = [&](const char* action, const char* part, bool is_in_whole,
                       absl::FunctionRef<Object(const Value&)> members) {
    if (is_whole ? !is_in_whole || Find(given, part) == nullptr : update.action() != action) return;
    Object step = members(Member(given, part));
    step["action"] = action;
    updates.push_back(std::move(step));
  };
  const auto as = [](const char* name) {
    return [name](const Value& part) {
      Object step;
      step[name] = part;
      return step;
    };
  };
  const auto id_as = [&](const char* name, const char* own_name) {
    return [=](const Value& part) { return as(name)(is_whole ? -1 : IntegerOr(part.get_object(), own_name, -1)); };
  };
  add("add-schema", "schema", true, as("schema"));
  add("set-current-schema", "schema", true, id_as("schema-id", "schema-id"));
  add("add-spec", "partition-spec", true, as("spec"));
  add("set-default-spec", "partition-spec", true, id_as("spec-id", "spec-id"));
  add("add-sort-order", "sort-order", true, as("sort-order"));
  add("set-default-sort-order", "sort-order", true, id_as("sort-order-id", "order-id"));
  add("set-location", "location", true, as("location"));
  add("set-properties", "properties", true, as("updates"));
  add("remove-properties", "properties", false, [&](const Value& properties) {
    Array names;
    for (const auto& property : properties.get_object()) names.emplace_back(property.key());
    return as("removals")(names);
  });
  add("add-encryption-key", "encryption-key", true, as("encryption-key"));
  add("remove-encryption-key", "key-id", false, as("key-id"));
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
  return Respell(Parse(json, "A Type or a default").get_object(), codec::SchemaOf(*message.GetDescriptor()), false);
}

void FromTree(const Object& tree, google::protobuf::Message& message) {
  const absl::StatusOr<std::string> wire = codec::JsonToWire(
      *message.GetDescriptor(), Print(Respell(tree, codec::SchemaOf(*message.GetDescriptor()), true)));
  Require(wire.status());
  if (!message.ParseFromString(*wire)) Refuse(absl::StrCat("It cannot be read as ", message.GetDescriptor()->name()));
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
    summary.add_partitioning(absl::StrCat(Text(field, "transform"), "(",
                                          source == fields.end() ? "" : source->second.name, ") as ",
                                          Text(field, "name")));
  }
  SummarizeSnapshots(metadata, summary);
  return summary;
}

}  // namespace gluepot::iceberg
