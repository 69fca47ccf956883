// tests/e2e/durability/test_data_folder.py opens a folder that release 0.1.0 wrote. This cuts the power at each step of
// a migration.
#include "server/recovery/migration.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/catalog/live_ranges.h"
#include "server/partitions/shared_parts.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace gluepot::tests {
namespace {

// Rewrites all rows and statistics as format 1 had them.
absl::Status GoBackToFormat1(TestCatalog& catalog) {
  using storage::Family;
  using storage::Kind;
  catalog::ReadTransaction transaction = catalog.catalog().Read({}).value();
  const storage::View& view = transaction.view();
  storage::Batch batch(view);
  batch.Put(Family::kMeta, storage::RecordKey({}, Kind::kMigration), "");
  const auto rewrite = [&](const catalog::Table& table) {
    partitions::RowReader reader(view, table);
    RETURN_IF_ERROR(view.ForEach(Family::kRows, table.RowKey(), [&](absl::string_view id, absl::string_view row) {
      batch.Put(Family::kRows, table.RowKey(id), reader.Encoded(row).value());
      return absl::OkStatus();
    }));
    return view.ForEach(Family::kDetails, table.RowKey(), [&](absl::string_view key, absl::string_view value) {
      batch.Delete(Family::kDetails, table.RowKey(key));
      if (storage::ConsumeKind(key) != Kind::kStatistics) return absl::OkStatus();
      const std::string id = storage::ConsumeText(key).value();
      internal::StatisticsRecord record;
      (*record.mutable_by_column())[storage::ConsumeText(key).value()] = std::string(value);
      batch.Put(Family::kDetails, storage::RecordKey(table.owner, Kind::kStatisticsOfFormat1) + id,
                record.SerializeAsString());
      return absl::OkStatus();
    });
  };
  RETURN_IF_ERROR(catalog::ForEachCatalog(
      transaction, [&](const std::string&) { return catalog::ForEachTable(transaction, rewrite); }));
  return batch.Commit();
}

TEST(MigrationTest, ItIsFinishedAfterAPowerCutAtAnyStep) {
  constexpr catalog::WorkLimits kSmallBatches{.bytes_per_copy = 1500};
  TemporaryFolder folder;
  FaultyDisk disk;
  TestCatalog catalog(disk.Options(folder.path()), kSmallBatches);
  ASSERT_OK(catalog.CreateTable("t", {"group:string", "n:int"}));
  ASSERT_OK(catalog.AddPartitions(
      "t", "a", 40, R"(,"StorageDescriptor":{"Columns":[{"Name":"x"}],"Location":"l","InputFormat":"i"})"));
  ASSERT_OK(catalog.AddPartitions("t", "b", 40, R"(,"StorageDescriptor":{"Columns":[{"Name":"y"}]})"));
  ASSERT_OK(catalog.AddPartitions("t", "c", 5));
  ASSERT_OK(
      catalog.CallOn("t", "UpdateColumnStatisticsForPartition", R"("PartitionValues":["a","1"],"ColumnStatisticsList":[
      {"ColumnName":"x","ColumnType":"boolean","AnalyzedTime":1,"StatisticsData":{"Type":"BOOLEAN",
       "BooleanColumnStatisticsData":{"NumberOfTrues":1,"NumberOfFalses":0,"NumberOfNulls":0}}}])"));
  ASSERT_OK(catalog.Call("SaveSnapshot", R"({"Name":"s"})"));
  const std::string whole = catalog.Call("ExportCatalog", "{}").value();

  int cut_at = 0;
  for (bool finished = false; !finished; ++cut_at) {
    ASSERT_OK(GoBackToFormat1(catalog));
    int steps = 0;
    finished = recovery::Migrate(catalog.catalog(), [&] {
                 if (steps++ == cut_at) disk.Set(FaultyDisk::Fault::kDead);
                 return false;
               }).ok();
    catalog.Close();
    disk.LoseUnsyncedData();
    catalog.Reopen(kSmallBatches);
    ASSERT_OK(recovery::Migrate(catalog.catalog(), [] { return false; }));
    EXPECT_EQ(catalog.Call("ExportCatalog", "{}").value(), whole);
    ASSERT_OK(catalog.Call("RestoreSnapshot", R"({"Name":"s"})"));
    EXPECT_EQ(catalog.Call("ExportCatalog", "{}").value(), whole);
    EXPECT_EQ(catalog.CountKeys(storage::Family::kDetails),
              2 * (2 * 2 + 1));  // Two parts with their counts, and statistics.
    EXPECT_THAT(catalog.Problems(), testing::IsEmpty());
  }
  EXPECT_GT(cut_at, 6);
}

}  // namespace
}  // namespace gluepot::tests
