#include "server/catalog/lookup.h"
#include "server/partitions/index_codec.h"
#include "server/partitions/shared_parts.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace gluepot::tests {
namespace {

using catalog::Table;
using storage::Batch;
using storage::Family;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string Id(const Values& values) { return storage::EncodeTexts(values); }

std::string Entry(const Table& table, absl::string_view n) {
  std::string key;
  partitions::IndexCodec(table.owner, table.record.indexes(0)).MakeKey({"a", n}, Id({"a", std::string(n)}), key);
  return key;
}

// What the check finds after `damage` is done to a table of the partitions [a, 0] to [a, 2].
Values ProblemsAfter(absl::FunctionRef<void(const Table&, Batch&)> damage) {
  TestCatalog catalog;
  EXPECT_OK(catalog.CreateTable("t", {"shop:string", "n:int"}));
  EXPECT_OK(catalog.AddPartitions("t", "a", 3));
  EXPECT_OK(catalog.CreateIndex("t", "by_n", {"n"}));
  catalog::Transaction transaction = catalog.catalog().WriteTable({}, {"db", "t"}).value();
  damage(catalog::RequireTable(transaction, {"db", "t"}).value(), transaction.batch());
  EXPECT_OK(transaction.Commit());
  return catalog.Problems();
}

TEST(CheckTest, SoundDataHasNoProblem) {
  EXPECT_THAT(ProblemsAfter([](const Table&, Batch&) {}), IsEmpty());
}

TEST(CheckTest, AMissingIndexEntry) {
  EXPECT_THAT(
      ProblemsAfter([](const Table& table, Batch& batch) { batch.Delete(Family::kIndexes, Entry(table, "1")); }),
      ElementsAre("123456789012/us-east-1 db.t: its index by_n has 2 entries for 3 rows"));
}

TEST(CheckTest, AWrongIndexEntry) {
  EXPECT_THAT(ProblemsAfter([](const Table& table, Batch& batch) {
                batch.Delete(Family::kIndexes, Entry(table, "1"));
                batch.Put(Family::kIndexes, Entry(table, "9"), "");
              }),
              ElementsAre(HasSubstr("its index by_n has entries that differ from the rows")));
}

TEST(CheckTest, AMissingRow) {
  EXPECT_THAT(ProblemsAfter([](const Table& table, Batch& batch) {
                batch.Delete(Family::kRows, storage::OwnerPrefix(table.owner) + Id({"a", "1"}));
              }),
              ElementsAre(HasSubstr("its count is 3, but it has 2 rows"), HasSubstr("its built-in order has 3 entries"),
                          HasSubstr("its index by_n has 3 entries")));
}

TEST(CheckTest, StatisticsOfNoPartition) {
  EXPECT_THAT(ProblemsAfter([](const Table& table, Batch& batch) {
                batch.Put(Family::kDetails, table.StatisticsKey(Id({"a", "9"}), "c"), "");
              }),
              ElementsAre(HasSubstr("it has statistics for [a, 9], which has no row")));
}

TEST(CheckTest, APartThatNoRowUses) {
  EXPECT_THAT(ProblemsAfter([](const Table& table, Batch& batch) {
                batch.Put(Family::kDetails, partitions::PartKey(table.owner, 7), "");
              }),
              ElementsAre(HasSubstr("it keeps columns that no partition has")));
}

TEST(CheckTest, APartThatIsMissingOrMiscounted) {
  const auto use_part = [](const Table& table, Batch& batch) {
    batch.Put(Family::kRows, table.RowKey(Id({"a", "1"})), partitions::MakeRow(7, ""));
  };
  EXPECT_THAT(ProblemsAfter(use_part), ElementsAre(HasSubstr("are missing"), HasSubstr("are not counted")));
  EXPECT_THAT(ProblemsAfter([&](const Table& table, Batch& batch) {
                use_part(table, batch);
                batch.Put(Family::kDetails, partitions::PartKey(table.owner, 7), "\xff");
                batch.Put(Family::kDetails, partitions::PartUsesKey(table.owner, 7), partitions::EncodeUses(2));
              }),
              ElementsAre(HasSubstr("are malformed"), HasSubstr("are miscounted")));
}

TEST(CheckTest, KeysThatOutliveTheirTable) {
  EXPECT_THAT(ProblemsAfter([](const Table& table, Batch& batch) { batch.Delete(Family::kMeta, table.Key()); }),
              ElementsAre(HasSubstr("family rows"), HasSubstr("family order"), HasSubstr("family indexes")));
}

}  // namespace
}  // namespace gluepot::tests
