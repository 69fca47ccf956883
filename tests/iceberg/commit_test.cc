// A commit goes in, and out come the members of the metadata that it changed, or its refusal.

#include <gtest/gtest.h>

#include <set>

#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "tests/iceberg/printing.h"

namespace gluepot::iceberg {
namespace {

struct Case {
  std::string input, outcome;
};

// A sound snapshot in every format, but for `members`, which replace its own. Null removes one.
std::string AddSnapshot(int64_t id, absl::string_view members = "") {
  Object snapshot{{"snapshot-id", id},     {"timestamp-ms", kNowMs}, {"manifest-list", "m"},
                  {"sequence-number", id}, {"first-row-id", id - 1}, {"added-rows", 1}};
  const Value changes = Parse(absl::StrCat("{", members, "}"), "The members");
  for (const auto& [name, value] : changes.get_object()) snapshot[name] = value;
  return absl::StrCat(R"({"action":"add-snapshot","snapshot":)", Print(snapshot), "}");
}

std::string SetRef(absl::string_view name, absl::string_view type, int64_t id, absl::string_view more = "") {
  return absl::Substitute(R"({"action":"set-snapshot-ref","ref-name":"$0","type":"$1","snapshot-id":$2$3$4})", name,
                          type, id, more.empty() ? "" : ",", more);
}

template <class... Updates>
std::string All(const Updates&... updates) {
  return absl::StrJoin({std::string(updates)...}, ",");
}

std::string Append(int64_t id) { return All(AddSnapshot(id), SetRef("main", "branch", id)); }

std::string Statistics(absl::string_view members) {
  return absl::StrCat(R"({"action":"set-statistics","statistics":{"statistics-path":"s","file-size-in-bytes":1,)",
                      members, "}}");
}

std::string Blob(absl::string_view blob) {
  return Statistics(absl::StrCat(R"("snapshot-id":1,"file-footer-size-in-bytes":1,"blob-metadata":[)", blob, "]"));
}

std::string AddSchema(absl::string_view fields) {
  return absl::StrCat(R"({"action":"add-schema","schema":{"type":"struct","fields":[)", fields, "]}}");
}

std::string AddSpec(absl::string_view transform, int source, absl::string_view name = "p") {
  return absl::Substitute(R"({"action":"add-spec","spec":{"fields":[{"source-id":$0,"name":"$1","transform":"$2"}]}})",
                          source, name, transform);
}

// A list of snapshots, or of what belongs to them, is shown as their ids.
std::string Brief(const Value& member) {
  if (!member.is_array()) return Print(member);
  Array items;
  for (const Value& item : member.get_array()) {
    const Value* id = Find(item.get_object(), "snapshot-id");
    items.push_back(id == nullptr ? item : *id);
  }
  return Print(items);
}

// The table has the snapshot 1 on its main branch.
std::string Changes(int format, absl::string_view updates, absl::string_view requirements = "") {
  Value table = NewTable(format);
  CommitText(table, Append(1));
  const Object before = table.get_object();
  return Outcome([&] {
    CommitText(table, updates, requirements);
    std::set<std::string> changes;
    for (const auto& [name, member] : table.get_object()) {
      const Value* old = before.if_contains(name);
      if (old == nullptr || *old != member) changes.insert(absl::StrCat(View(name), "=", Brief(member)));
    }
    return absl::StrJoin(changes, " ");
  });
}

TEST(CommitTest, ChecksRequirements) {
  const Case cases[] = {
      {R"({"type":"assert-create"})", "CommitFailed: Requirement failed: table already exists"},
      {R"({"type":"assert-table-uuid","uuid":"uuid"})", ""},
      {R"({"type":"assert-table-uuid","uuid":"x"})",
       "CommitFailed: Requirement failed: UUID does not match: expected uuid != x"},
      {R"({"type":"assert-ref-snapshot-id","ref":"main","snapshot-id":1})", ""},
      {R"({"type":"assert-ref-snapshot-id","ref":"main","snapshot-id":null})",
       "CommitFailed: Requirement failed: branch main was created concurrently"},
      {R"({"type":"assert-ref-snapshot-id","ref":"main","snapshot-id":2})",
       "CommitFailed: Requirement failed: branch main has changed: expected id 2 != 1"},
      {R"({"type":"assert-ref-snapshot-id","ref":"x","snapshot-id":1})",
       "CommitFailed: Requirement failed: branch or tag x is missing, expected 1"},
      {R"({"type":"assert-last-assigned-field-id","last-assigned-field-id":2})",
       "CommitFailed: Requirement failed: last assigned field id changed: expected id 2 != 1"},
      {R"({"type":"assert-last-assigned-partition-id","last-assigned-partition-id":1})",
       "CommitFailed: Requirement failed: last assigned partition id changed: expected id 1 != 999"},
      {R"({"type":"assert-current-schema-id","current-schema-id":1})",
       "CommitFailed: Requirement failed: current schema changed: expected id 1 != 0"},
      {R"({"type":"assert-default-spec-id","default-spec-id":1})",
       "CommitFailed: Requirement failed: default partition spec changed: expected id 1 != 0"},
      {R"({"type":"assert-default-sort-order-id","default-sort-order-id":1})",
       "CommitFailed: Requirement failed: default sort order changed: expected id 1 != 0"},
  };
  for (const auto& [requirement, outcome] : cases) EXPECT_EQ(Changes(2, "", requirement), outcome) << requirement;
}

TEST(CommitTest, ChangesTheTableAndItsLayout) {
  const std::string id = R"({"id":1,"name":"id","type":"long","required":false})";
  const std::string use_schema = R"({"action":"set-current-schema","schema-id":-1})";
  const std::string use_spec = R"({"action":"set-default-spec","spec-id":-1})";
  const std::string other = R"({"id":2,"name":"id","type":"long","required":false})";
  const Case cases[] = {
      {R"({"action":"fly"})", "InvalidInput: Cannot convert metadata update action: fly"},
      {R"({"action":"upgrade-format-version","format-version":1})", "InvalidInput: Cannot downgrade v2 table to v1"},
      {R"({"action":"upgrade-format-version","format-version":3})", "format-version=3 next-row-id=0"},
      {R"({"action":"upgrade-format-version","format-version":4})",
       "InvalidInput: Unsupported format version: v4 (supported: v1 to v3)"},
      {R"({"action":"set-location","location":"s3://b/u//"})", R"(location="s3://b/u")"},
      {R"({"action":"add-encryption-key","encryption-key":{"key-id":"k"}})",
       "InvalidInput: 'encrypted-key-metadata' must be given."},
      {All(AddSchema(id), use_schema), ""},
      {AddSchema(All(id, R"({"id":1,"name":"other","type":"long","required":false})")),
       "InvalidInput: Invalid schema: the id 1 of other is taken, or out of range."},
      {AddSchema(R"({"id":1,"name":"id","type":"variant","required":false})"),
       "InvalidInput: Invalid type for id: variant is not supported until v3"},
      {AddSchema(R"({"id":1,"name":"id","type":"long","required":false,"initial-default":1})"),
       "InvalidInput: Invalid initial default for id: it is not supported until v3"},
      {AddSchema(R"({"id":1,"name":"id","type":"bigint","required":false})"),
       "InvalidInput: Cannot parse type string to primitive: bigint"},
      {use_schema, "InvalidInput: Cannot set last added schema: none has been added"},
      {R"({"action":"remove-schemas","schema-ids":[0]})", "InvalidInput: Cannot remove the current schema"},
      {AddSpec("day", 1), "InvalidInput: Invalid source type of id for transform: day"},
      {AddSpec("identity", 9), "InvalidInput: Cannot find source column 9 for the transform identity"},
      {AddSpec("bucket[2]", 1, "id"), "InvalidInput: Cannot create partition from name that exists in schema: id"},
      {All(AddSpec("identity", 1), use_spec, AddSchema(other), use_schema),
       "InvalidInput: Cannot find source column 1 for the transform identity"},
  };
  for (const auto& [updates, outcome] : cases) EXPECT_EQ(Changes(2, updates), outcome) << updates;
}

TEST(CommitTest, AddsSnapshots) {
  const struct {
    int format;
    std::string updates, outcome;
  } cases[] = {
      {1, AddSnapshot(2, R"("sequence-number":null)"), "snapshots=[1,2]"},
      {1, AddSnapshot(2, R"("manifest-list":null,"manifests":[])"), "snapshots=[1,2]"},
      {1, AddSnapshot(2, R"("manifest-list":null)"), "InvalidInput: 'manifest-list' must be given."},
      {1, AddSnapshot(2, R"("added-rows":"1")"), "InvalidInput: 'added-rows' must be an integer of 64 bits."},
      {2, AddSnapshot(2), "last-sequence-number=2 snapshots=[1,2]"},
      {2, AddSnapshot(1), "InvalidInput: Snapshot already exists for id: 1"},
      {2, AddSnapshot(2, R"("manifest-list":null,"manifests":[])"), "InvalidInput: 'manifest-list' must be given."},
      {2, AddSnapshot(2, R"("snapshot-id":null,"timestamp-ms":null)"), "InvalidInput: 'snapshot-id' must be given."},
      {2, AddSnapshot(2, R"("timestamp-ms":-1)"), "InvalidInput: 'timestamp-ms' is negative, or too large."},
      {2, AddSnapshot(2, R"("timestamp-ms":9223372036854775807)"),
       "InvalidInput: 'timestamp-ms' is negative, or too large."},
      {2, AddSnapshot(2, R"("parent-snapshot-id":"1")"),
       "InvalidInput: 'parent-snapshot-id' must be an integer of 64 bits."},
      {2, AddSnapshot(2, R"("schema-id":0.5)"), "InvalidInput: 'schema-id' must be an integer of 64 bits."},
      {2, AddSnapshot(2, R"("summary":{"operation":"delete"})"), "last-sequence-number=2 snapshots=[1,2]"},
      {2, AddSnapshot(2, R"("summary":{"operation":"x"})"),
       "InvalidInput: A snapshot's operation is append, replace, overwrite or delete."},
      {2, AddSnapshot(2, R"("summary":{"operation":"x","total-records":1})"),
       "InvalidInput: 'total-records' must be a string."},
      {2, AddSnapshot(2, R"("sequence-number":null)"), "InvalidInput: 'sequence-number' must be given."},
      {2, AddSnapshot(2, R"("sequence-number":0)"), "snapshots=[1,2]"},
      {2, AddSnapshot(2, R"("sequence-number":1,"parent-snapshot-id":1)"),
       "CommitFailed: Cannot add snapshot with sequence number 1 older than last sequence number 1"},
      {3, AddSnapshot(2, R"("added-rows":7)"), "last-sequence-number=2 next-row-id=8 snapshots=[1,2]"},
      {3, AddSnapshot(2, R"("added-rows":null)"), "InvalidInput: 'added-rows' must be given."},
      {3, AddSnapshot(2, R"("first-row-id":0)"),
       "CommitFailed: Cannot add a snapshot, first-row-id is behind table next-row-id: 0 < 1"},
  };
  for (const auto& [format, updates, outcome] : cases) EXPECT_EQ(Changes(format, updates), outcome) << updates;
}

TEST(CommitTest, MovesRefsAndKeepsTheLog) {
  const std::string remove_2 = R"({"action":"remove-snapshots","snapshot-ids":[2]})";
  const Case cases[] = {
      {SetRef("main", "branch", 1), ""},
      {SetRef("main", "branch", 2), "InvalidInput: Cannot set main to unknown snapshot: 2"},
      {SetRef("main", "tag", 1), "InvalidInput: Cannot set main to a tag, it must be a branch"},
      {SetRef("x", "twig", 1), "InvalidInput: A ref is a branch or a tag, not twig"},
      {SetRef("x", "tag", 1, R"("max-ref-age-ms":5)"),
       R"(refs={"main":{"snapshot-id":1,"type":"branch"},"x":{"max-ref-age-ms":5,"snapshot-id":1,"type":"tag"}})"},
      {SetRef("x", "tag", 1, R"("max-snapshot-age-ms":5)"),
       "InvalidInput: 'max-snapshot-age-ms' must be above 0, and a tag takes only max-ref-age-ms."},
      {SetRef("main", "branch", 1, R"("min-snapshots-to-keep":1)"),
       R"(refs={"main":{"min-snapshots-to-keep":1,"snapshot-id":1,"type":"branch"}})"},
      {SetRef("main", "branch", 1, R"("min-snapshots-to-keep":0)"),
       "InvalidInput: 'min-snapshots-to-keep' must be above 0, and a tag takes only max-ref-age-ms."},
      {All(Append(2), Append(3)),
       R"(current-snapshot-id=3 last-sequence-number=3 refs={"main":{"snapshot-id":3,"type":"branch"}} )"
       "snapshot-log=[1,3] snapshots=[1,2,3]"},
      {All(AddSnapshot(2, R"("timestamp-ms":40000)"), SetRef("main", "branch", 2)),
       R"(current-snapshot-id=2 last-sequence-number=2 refs={"main":{"snapshot-id":2,"type":"branch"}} )"
       "snapshot-log=[1,2] snapshots=[1,2]"},
      {All(AddSnapshot(2, R"("timestamp-ms":39999)"), SetRef("main", "branch", 2)),
       "InvalidInput: The snapshot 2 is over a minute older than the last in the snapshot log. Check the writers' "
       "clocks."},
      {All(Append(2), Append(3), remove_2),
       R"(current-snapshot-id=3 last-sequence-number=3 refs={"main":{"snapshot-id":3,"type":"branch"}} )"
       "snapshot-log=[3] snapshots=[1,3]"},
      {R"({"action":"remove-snapshots","snapshot-ids":[1]})",
       "current-snapshot-id=-1 refs={} snapshot-log=[] snapshots=[]"},
      {remove_2, ""},
      {R"({"action":"remove-snapshot-ref","ref-name":"main"})", "current-snapshot-id=-1 refs={}"},
  };
  for (const auto& [updates, outcome] : cases) EXPECT_EQ(Changes(2, updates), outcome) << updates;
}

TEST(CommitTest, KeepsOneFileOfStatisticsForEachSnapshot) {
  const std::string sound = Blob(R"({"type":"t","snapshot-id":1,"sequence-number":1,"fields":[1]})");
  const std::string of_partitions = R"({"action":"set-partition-statistics","partition-statistics":)"
                                    R"({"snapshot-id":1,"statistics-path":"s","file-size-in-bytes":1}})";
  const Case cases[] = {
      {sound, "statistics=[1]"},
      {All(sound, Blob("")), "statistics=[1]"},
      {All(sound, R"({"action":"remove-statistics","snapshot-id":1})"), ""},
      {of_partitions, "partition-statistics=[1]"},
      {All(of_partitions, R"({"action":"remove-partition-statistics","snapshot-id":1})"), ""},
      {R"({"action":"set-partition-statistics","partition-statistics":{}})",
       "InvalidInput: 'statistics-path' must be given."},
      {Statistics(R"("snapshot-id":1)"), "InvalidInput: 'file-footer-size-in-bytes' must be given."},
      {Statistics(R"("file-footer-size-in-bytes":1,"blob-metadata":[])"), "InvalidInput: 'snapshot-id' must be given."},
      {Blob("1"), "InvalidInput: 'blob-metadata' must be an object."},
      {Blob("{}"), "InvalidInput: 'type' must be given."},
      {Blob(R"({"type":"t","snapshot-id":1})"), "InvalidInput: 'sequence-number' must be given."},
      {Blob(R"({"type":"t","snapshot-id":1,"sequence-number":1,"fields":["a"]})"),
       "InvalidInput: 'fields' must be an integer of 64 bits."},
  };
  for (const auto& [updates, outcome] : cases) EXPECT_EQ(Changes(2, updates), outcome) << updates;
}

}  // namespace
}  // namespace gluepot::iceberg
