// A store that fills its own disk, and the ways out.
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "server/catalog/catalog_copy.h"
#include "server/fixtures/local_import.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace gluepot::tests {
namespace {

constexpr uint64_t kDiskBytes = uint64_t{12} << 20;
constexpr catalog::WorkLimits kShortSteps{
    .partitions_per_backfill = 16, .bytes_per_copy = 100'000, .background_indexing = false};

class FullDiskTest : public testing::Test {
 protected:
  void SetUp() override {
    disk_.SetCapacity(folder_.path(), kDiskBytes);
    ASSERT_OK(catalog_.CreateTable("kept", {"a:string", "n:int"}));
    ASSERT_OK(catalog_.AddPartitions("kept", "a", 50));
  }

  // Text that does not compress.
  std::string Noise(size_t bytes) {
    std::string noise(bytes, ' ');
    for (char& letter : noise) letter = static_cast<char>('a' + random_() % 26);
    return noise;
  }

  // Adds partitions to a new table "t" until the disk is full, and returns their bytes.
  size_t Fill(size_t row_bytes) {
    EXPECT_OK(catalog_.CreateTable("t", {"a:string", "n:int"}));
    size_t bytes = 0;
    absl::Status added;
    for (rows_ = 0; bytes < kDiskBytes; ++rows_, bytes += row_bytes) {
      added = catalog_.AddPartitions("t", absl::StrCat(rows_), 1,
                                     absl::StrCat(R"(,"Parameters":{"p":")", Noise(row_bytes), R"("})"));
      if (!added.ok()) break;
    }
    EXPECT_THAT(added, IsRefused(kInternalService, testing::HasSubstr("No space left")));
    return bytes;
  }

  // Stages databases of 100 kB each, and applies them.
  absl::Status Import(int databases, fixtures::Onto onto) {
    const catalog::Caller caller;
    const auto never = [] { return false; };
    const catalog::Call call{catalog_.catalog(), caller, never};
    fixtures::LocalImport import(call);
    for (int i = 0; i < databases; ++i) RETURN_IF_ERROR(import.Add(DatabaseRecord(i)));
    return import.Finish(onto).status();
  }

  fixtures::StagedRecord DatabaseRecord(int number) {
    v1::FixtureRecord record;
    record.mutable_database()->set_name(absl::StrCat("d", number));
    (*record.mutable_database()->mutable_parameters())["p"] = Noise(100'000);
    return fixtures::PrepareRecord("here", record).value();
  }

  // The deadline only ends a test that has failed.
  void ExpectSpaceBack() {
    constexpr uint64_t kNearlyEmpty = 500'000;
    for (int tries = 0; tries < 3000 && disk_.UsedBytes() > kNearlyEmpty; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    EXPECT_LE(disk_.UsedBytes(), kNearlyEmpty);
    EXPECT_THAT(catalog_.Problems(), testing::IsEmpty());
  }

  void ExpectReadsAreServed() {
    EXPECT_THAT(catalog_.ListAll("kept", "").value(), testing::SizeIs(50));
    v1::ExportCatalogResponse page;
    do {  // To its end, since an open export keeps the space of what is dropped.
      const auto reply = catalog_.Call("ExportCatalog", absl::StrCat(R"({"NextToken":")", page.next_token(), R"("})"));
      ASSERT_OK(reply);
      ASSERT_TRUE(page.ParseFromString(*reply));
    } while (!page.next_token().empty());
  }

  TemporaryFolder folder_;
  FaultyDisk disk_;
  TestCatalog catalog_{disk_.Options(folder_.path()), kShortSteps};
  std::mt19937 random_{std::random_device()()};
  int rows_ = 0;
};

TEST_F(FullDiskTest, ItStartsAgainAndEachDropGivesTheSpaceBack) {
  // Few rows are dropped key by key, and many as a range.
  for (const size_t row_bytes : {100'000, 70'000, 4'000}) {
    ASSERT_GT(Fill(row_bytes), kDiskBytes / 4);
    if (row_bytes != 70'000) catalog_.Reopen(kShortSteps);
    EXPECT_THAT(catalog_.ListAll("t", "").value(), testing::SizeIs(rows_));
    ASSERT_OK(catalog_.DeleteTable("t"));
    ExpectSpaceBack();
    ExpectReadsAreServed();
  }
  Fill(100'000);
  ExpectReadsAreServed();
  ASSERT_OK(catalog_.Call("ResetCatalog", "{}"));
  ExpectSpaceBack();
}

TEST_F(FullDiskTest, AWriteWaitsForTheSpaceOfWhatWasJustDeleted) {
  Fill(100'000);
  ASSERT_OK(catalog_.DeleteTable("t"));
  ASSERT_GT(Fill(100'000), kDiskBytes / 4);
  for (int i = 0; i < rows_; ++i) {
    ASSERT_OK(catalog_.CallOn("t", "DeletePartition", absl::StrCat(R"("PartitionValues":[")", i, R"(","0"])")));
  }
  EXPECT_OK(Import(5, fixtures::Onto::kCatalog));
}

TEST_F(FullDiskTest, ALongRunOfDeletesDoesNotFillTheDiskWithItsLog) {
  constexpr int kPartitions = 2000;
  constexpr int kPerCall = 25;
  const std::string group(1000, 'x');  // Long in the log, and next to nothing in a table file.
  disk_.SetCapacity(folder_.path(), 10 * kDiskBytes);
  ASSERT_OK(catalog_.CreateTable("t", {"a:string", "n:int"}));
  ASSERT_OK(catalog_.AddPartitions("t", group, kPartitions));
  catalog_.Reopen(kShortSteps);
  disk_.SetCapacity(folder_.path(), 2 * disk_.UsedBytes() + 2'000'000);
  for (int first = 0; first < kPartitions; first += kPerCall) {
    Values partitions;
    for (int n = first; n < first + kPerCall; ++n) {
      partitions.push_back(absl::StrCat(R"({"Values":)", JsonList({group, absl::StrCat(n)}), "}"));
    }
    ASSERT_OK(catalog_.CallOn("t", "BatchDeletePartition",
                              absl::StrCat(R"("PartitionsToDelete":[)", absl::StrJoin(partitions, ","), "]")));
  }
  EXPECT_THAT(catalog_.ListAll("t", "").value(), testing::IsEmpty());
}

TEST_F(FullDiskTest, AnUpdateDoesNotPassForADelete) {
  disk_.SetCapacity(folder_.path(), disk_.UsedBytes() + 1'000'000);
  EXPECT_THAT(catalog_.CallOn("kept", "UpdatePartition",
                              R"("PartitionValueList":["a","0"],"PartitionInput":{"Values":["b","0"]})"),
              IsRefused(kInternalService, testing::HasSubstr("kept for deleting")));
}

TEST_F(FullDiskTest, ALargeTablesIndexIsDeleted) {
  ASSERT_OK(catalog_.CreateIndex("kept", "by_n", {"n"}));
  while (catalog_.backend().indexes.Advance({}, {"db", "kept"}).value()) continue;
  disk_.SetCapacity(folder_.path(), disk_.UsedBytes() + 1'000'000);
  ASSERT_OK(catalog_.CallOn("kept", "DeletePartitionIndex", R"("IndexName":"by_n")"));
  EXPECT_THAT(catalog_.IndexStates("kept"), testing::ElementsAre("by_n:DELETING"));
  EXPECT_THAT(catalog_.ListAll("kept", "n = 7").value(), testing::SizeIs(1));
  ASSERT_OK(catalog_.backend().indexes.Advance({}, {"db", "kept"}));
  EXPECT_THAT(catalog_.IndexStates("kept"), testing::IsEmpty());
  EXPECT_EQ(catalog_.CountKeys(storage::Family::kIndexes), 0);
}

TEST_F(FullDiskTest, AFailedImportLeavesNothing) {
  // The larger one fails while it is staged, and the smaller while it is applied.
  for (const int databases : {200, 30}) {
    for (const fixtures::Onto onto : {fixtures::Onto::kCatalog, fixtures::Onto::kNothing}) {
      EXPECT_THAT(Import(databases, onto), IsRefused(kInternalService, testing::HasSubstr("No space left")));
      ExpectSpaceBack();
      ExpectReadsAreServed();
    }
  }
}

TEST_F(FullDiskTest, AnImportThatCouldNotBeDroppedGoesWithTheNextWrite) {
  {
    const catalog::Caller caller;
    const auto never = [] { return false; };
    const catalog::Call call{catalog_.catalog(), caller, never};
    fixtures::LocalImport import(call);
    for (int i = 0; i < 10; ++i) ASSERT_OK(import.Add(DatabaseRecord(i)));
    disk_.Set(FaultyDisk::Fault::kFull);
  }
  ASSERT_THAT(catalog::UnfinishedCopies(catalog_.catalog().store().Read()).value(), testing::SizeIs(1));
  disk_.Set(FaultyDisk::Fault::kNone);
  ASSERT_OK(catalog_.AddPartition("kept", {"b", "1"}));
  EXPECT_THAT(catalog::UnfinishedCopies(catalog_.catalog().store().Read()).value(), testing::IsEmpty());
  ExpectSpaceBack();
}

TEST_F(FullDiskTest, ABackfillWithoutRoomFailsSoThatItsTableCanBeDropped) {
  ASSERT_OK(catalog_.CreateIndex("kept", "by_n", {"n"}));
  ASSERT_THAT(catalog_.IndexStates("kept"), testing::ElementsAre("by_n:CREATING"));
  disk_.SetCapacity(folder_.path(), disk_.UsedBytes() + 1'000'000);
  ASSERT_OK(catalog_.backend().indexes.Advance({}, {"db", "kept"}));
  EXPECT_THAT(catalog_.IndexStates("kept"), testing::ElementsAre("by_n:FAILED"));
  EXPECT_THAT(catalog_.Problems(), testing::IsEmpty());
  EXPECT_OK(catalog_.DeleteTable("kept"));
}

TEST_F(FullDiskTest, WithNoByteFreeItStartsForReadsAndWithAFewItDrops) {
  ASSERT_OK(catalog_.CreateTable("t", {"a:string", "n:int"}));
  for (int i = 0; i < 20; ++i) {
    ASSERT_OK(catalog_.AddPartitions("t", absl::StrCat(i), 1,
                                     absl::StrCat(R"(,"Parameters":{"p":")", Noise(100'000), R"("})")));
  }
  disk_.Set(FaultyDisk::Fault::kDead);  // So the rows are only in the log.
  catalog_.Close();
  disk_.LoseUnsyncedData();
  disk_.SetCapacity(folder_.path(), 0);
  catalog_.Reopen(kShortSteps);
  ExpectReadsAreServed();
  EXPECT_THAT(catalog_.DeleteTable("t"), IsRefused(kInternalService, testing::HasSubstr("No space left")));

  disk_.SetCapacity(folder_.path(), disk_.UsedBytes() + 300'000);
  ASSERT_OK(catalog_.DeleteTable("t"));
  ExpectSpaceBack();
  ExpectReadsAreServed();
}

TEST_F(FullDiskTest, ALogThatOutgrewTheWriteBufferDoesNotKeepItFromDropping) {
  disk_.SetCapacity(folder_.path(), 100 * kDiskBytes);
  {
    const storage::View view = catalog_.catalog().store().Read();
    storage::Batch batch(view);
    constexpr storage::Id kCopy = 7;
    batch.Put(storage::Family::kMeta, catalog::UnfinishedMarkKey(kCopy), "");
    const std::string row = Noise(100'000);
    for (int i = 0; i < 400; ++i) {
      batch.Put(storage::Family::kRows, absl::StrCat(storage::OwnKeysPrefix({.catalog = kCopy}), i), row);
    }
    ASSERT_OK(batch.Commit());
  }
  disk_.Set(FaultyDisk::Fault::kDead);
  catalog_.Close();
  disk_.LoseUnsyncedData();
  disk_.SetCapacity(folder_.path(), disk_.UsedBytes() + 1'000'000);
  catalog_.Reopen(kShortSteps);
  ExpectSpaceBack();
  ExpectReadsAreServed();
}

}  // namespace
}  // namespace gluepot::tests
