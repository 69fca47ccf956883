// What an export or an import keeps between its calls is given back, however it ends.
#include "server/fixtures/leases.h"

#include <future>

#include "server/fixtures/import.h"
#include "tests/support/status_matchers.h"
#include "tests/support/test_catalog.h"

namespace gluepot::tests {
namespace {

using fixtures::Leased;
using storage::Family;
using namespace std::chrono_literals;

struct Witness : Leased {
  ~Witness() override { given_back.set_value(); }

  std::promise<void> given_back;
};

class LeasesTest : public testing::Test {
 protected:
  std::future<void> Grant(storage::Id id, std::chrono::seconds idle_limit) {
    auto witness = std::make_shared<Witness>();
    std::future<void> given_back = witness->given_back.get_future();
    leases_.Grant(caller_, id, std::move(witness), idle_limit);
    return given_back;
  }

  // Returns once a lease that was granted later than all others has been ended as idle.
  void LetTimePass() { ASSERT_EQ(Grant(99, 2s).wait_for(60s), std::future_status::ready); }

  const catalog::Caller caller_;
  fixtures::Leases leases_;
};

TEST_F(LeasesTest, OnlyWhatIsNeitherUsedNorHeldEndsAsIdle) {
  const auto idle = Grant(1, 1s);
  const auto used = Grant(2, 1s);
  const auto held = Grant(3, 1s);
  const auto in_use = leases_.Use<Witness>(caller_, 2);
  const std::jthread holder(
      [&](const std::stop_token& stop) { leases_.Hold(caller_, 3, [&] { return stop.stop_requested(); }); });
  LetTimePass();
  EXPECT_EQ(idle.wait_for(60s), std::future_status::ready);
  EXPECT_FALSE(leases_.End(caller_, 1));
  EXPECT_TRUE(leases_.End(caller_, 2));
  EXPECT_EQ(used.wait_for(0s), std::future_status::timeout);
  EXPECT_TRUE(leases_.End(caller_, 3));
  EXPECT_EQ(held.wait_for(0s), std::future_status::ready);
}

TEST(StagedRecordsTest, GoWithTheCallerThatHoldsThem) {
  TestCatalog catalog;
  const auto reply =
      catalog.Call("StageImport", R"({"Records":[{"Place":"here","Json":"{\"Database\":{\"Name\":\"db\"}}"}]})");
  ASSERT_OK(reply.status());
  v1::StageImportResponse staged;
  ASSERT_TRUE(staged.ParseFromString(*reply));
  EXPECT_EQ(catalog.CountKeys(Family::kRows), 1);

  const catalog::Caller caller;
  const auto caller_gone = [] { return true; };
  ASSERT_OK(
      fixtures::HoldImport({catalog.catalog(), caller, caller_gone}, catalog.backend().leases, staged.import_id()));
  EXPECT_EQ(catalog.CountKeys(Family::kRows), 0);
  EXPECT_EQ(catalog.CountKeys(Family::kMeta), 0);
}

}  // namespace
}  // namespace gluepot::tests
