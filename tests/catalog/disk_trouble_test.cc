// Power cuts, and disks that are full or failing.
#include <atomic>
#include <map>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/support/faulty_disk.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace gluepot::tests {
namespace {

using Fault = FaultyDisk::Fault;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

constexpr int kBatch = 20;
constexpr catalog::WorkLimits kSlowBackfill{.partitions_per_backfill = 16};

class DiskTest : public testing::Test {
 protected:
  void SetUp() override { ASSERT_OK(catalog_.CreateTable("t", {"batch:string", "n:int"})); }

  absl::Status Write(const std::string& batch) {
    RETURN_IF_ERROR(catalog_.AddPartitions("t", batch, kBatch));
    const std::lock_guard lock(mutex_);
    acknowledged_.push_back(batch);
    return absl::OkStatus();
  }

  // Every acknowledged batch is there, and any other is there whole or not at all.
  void ExpectNothingLost() {
    std::map<std::string, int> sizes;
    const std::vector<Values> partitions = catalog_.ListAll("t", "").value();
    for (const Values& values : partitions) ++sizes[values[0]];
    for (const std::string& batch : acknowledged_) sizes.try_emplace(batch);
    EXPECT_THAT(sizes, Each(Pair(testing::_, kBatch)));
    EXPECT_THAT(catalog_.Problems(), IsEmpty());
  }

  void CutPower() {
    disk_.Set(Fault::kDead);
    catalog_.Close();
    disk_.LoseUnsyncedData();
    catalog_.Reopen(kSlowBackfill);
  }

  TemporaryFolder folder_;
  FaultyDisk disk_;
  TestCatalog catalog_{disk_.Options(folder_.path()), kSlowBackfill};
  std::mutex mutex_;
  Values acknowledged_;
};

TEST_F(DiskTest, APowerCutAmidWritesDropsAndBackfillsLosesNothingAcknowledged) {
  for (int round = 0; round < 12; ++round) {
    std::atomic<int> writes = 0;
    {
      const auto write = [&](int writer) {
        while (Write(absl::StrCat(round, "/", writer, "/", ++writes)).ok()) {
        }
      };
      const auto drop = [&] {
        const std::string name = absl::StrCat("doomed", round);
        while (catalog_.CreateTable(name, {"a:string", "b:int"}).ok() && catalog_.AddPartitions(name, "a", 600).ok() &&
               catalog_.DeleteTable(name).ok()) {
        }
      };
      catalog_.CallOn("t", "DeletePartitionIndex", R"("IndexName":"by_n")").IgnoreError();
      const std::jthread threads[] = {std::jthread(write, 0), std::jthread(write, 1), std::jthread(drop)};
      while (writes < 10) std::this_thread::yield();
      catalog_.CreateIndex("t", "by_n", {"n"}).IgnoreError();  // Refused if the last round's is unfinished.
      while (writes < 12 + 3 * round) std::this_thread::yield();
      disk_.Set(Fault::kDead);
    }
    CutPower();
    ExpectNothingLost();
  }
}

class DiskFaultTest : public DiskTest, public testing::WithParamInterface<std::pair<Fault, const char*>> {};

TEST_P(DiskFaultTest, WritersAreToldReadsGoOnAndWritesResume) {
  const auto [fault, cause] = GetParam();
  for (int round = 0; round < 3; ++round) {
    if (round > 0) {  // The first fault meets a store that has had no write since it was opened.
      ASSERT_OK(Write(absl::StrCat("before", round)));
    } else {
      catalog_.Reopen(kSlowBackfill);
    }
    disk_.Set(fault);
    for (const char* attempt : {"first", "second"}) {
      EXPECT_THAT(Write(absl::StrCat(attempt, round)), IsRefused(kInternalService, HasSubstr(cause)));
    }
    ExpectNothingLost();
    disk_.Set(Fault::kNone);
    ASSERT_OK(Write(absl::StrCat("after", round)));
    ExpectNothingLost();
  }
  CutPower();
  ExpectNothingLost();
}

INSTANTIATE_TEST_SUITE_P(Faults, DiskFaultTest,
                         testing::Values(std::pair(Fault::kFull, "No space left"),
                                         std::pair(Fault::kSyncFails, "Input/output error"),
                                         std::pair(Fault::kDead, "Input/output error")),
                         [](const auto& test) { return absl::StrCat(test.index); });

TEST_F(DiskTest, NoReadFailsWhileTheDiskComesAndGoesUnderABackfill) {
  for (int i = 0; i < 20; ++i) ASSERT_OK(Write(absl::StrCat("old", i)));
  ASSERT_OK(catalog_.CreateIndex("t", "by_n", {"n"}));
  {
    const std::jthread reader([&](const std::stop_token& stop) {
      while (!stop.stop_requested())
        EXPECT_THAT(catalog_.ListAll("t", "batch = 'old7'").value(), testing::SizeIs(kBatch));
    });
    for (int i = 0; i < 10; ++i) {
      disk_.Set(Fault::kFull);
      EXPECT_FALSE(Write(absl::StrCat("refused", i)).ok());
      disk_.Set(Fault::kNone);
      EXPECT_OK(Write(absl::StrCat("new", i)));
    }
  }
  while (catalog_.IndexStates("t") == Values{"by_n:CREATING"})
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  EXPECT_THAT(catalog_.IndexStates("t"), ElementsAre("by_n:ACTIVE"));
  ExpectNothingLost();
}

}  // namespace
}  // namespace gluepot::tests
