// The gRPC limits, made small.
#include <spdlog/sinks/ringbuffer_sink.h>
#include <spdlog/spdlog.h>

#include <future>
#include <list>
#include <mutex>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tests/support/status_matchers.h"
#include "tests/transport/grpc_fixture.h"
#include "tests/transport/peer.h"

namespace gluepot::tests {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using GrpcLimitsTest = GrpcFixture;

std::string DatabaseOfSize(int half_megabytes) {
  std::string parameters;
  for (int i = 0; i < half_megabytes; ++i) {
    absl::StrAppend(&parameters, i == 0 ? "\"" : ",\"", i, "\":\"", std::string(500'000, 'x'), "\"");
  }
  return absl::StrCat(R"({"DatabaseInput":{"Name":"large","Parameters":{)", parameters, "}}}");
}

TEST_F(GrpcLimitsTest, RefusesALargeRequestAndNamesTheLimit) {
  Start({}, /*max_request_bytes=*/1 << 20);
  const absl::Status refusal = Call("CreateDatabase", DatabaseOfSize(3)).status();
  EXPECT_THAT(refusal.ToString(), testing::AllOf(HasSubstr("RESOURCE_EXHAUSTED"), HasSubstr("1048576")));
  EXPECT_OK(Call("CreateDatabase", DatabaseOfSize(2)));
}

TEST_F(GrpcLimitsTest, CancelsARequestThatOverfillsTheBuffers) {
  Start({.buffer_bytes = 4 << 20});
  EXPECT_EQ(Call("CreateDatabase", DatabaseOfSize(100)).status().code(), absl::StatusCode::kResourceExhausted);
  EXPECT_TRUE(absl::IsNotFound(catalog_.Call("GetDatabase", R"({"Name":"large"})").status()));
}

TEST_F(GrpcLimitsTest, RefusesOneCallTooManyWhileTheOthersWaitAndNamesTheLimit) {
  Start({.running_calls = 3});
  std::vector<std::future<absl::Status>> calls;
  std::promise<absl::Status> first;
  std::once_flag once;
  {
    const auto lock = catalog_.catalog().WriteCatalog({});  // Every write waits for it.
    ASSERT_OK(lock);
    for (const char* name : {"a", "b", "c", "d"}) {
      calls.push_back(std::async(std::launch::async, [&, name] {
        absl::Status status =
            Call("CreateDatabase", absl::StrCat(R"({"DatabaseInput":{"Name":")", name, "\"}}")).status();
        std::call_once(once, [&] { first.set_value(status); });
        return status;
      }));
    }
    EXPECT_EQ(first.get_future().get(),
              absl::ResourceExhaustedError("The server is at its limit of 3 running gRPC calls."));
  }
  int served = 0;
  for (std::future<absl::Status>& call : calls) served += call.get().ok() ? 1 : 0;
  EXPECT_EQ(served, 3);
  EXPECT_OK(Call("GetDatabases", "{}"));
}

TEST_F(GrpcLimitsTest, ClosesAnIdleConnectionAndTheClientComesBack) {
  Start({.idle_time = 1s});
  ASSERT_OK(Call("GetDatabases", "{}"));
  EXPECT_TRUE(channel_->WaitForStateChange(GRPC_CHANNEL_READY, std::chrono::system_clock::now() + kPatience));
  EXPECT_OK(Call("GetDatabases", "{}"));
}

TEST_F(GrpcLimitsTest, SilentConnectionsHoldUpNobodyAndAreClosed) {
  Start({.running_calls = 1, .idle_time = 1s});
  std::list<Peer> silent;
  for (int i = 0; i < 300; ++i) silent.emplace_back(server_->port());  // More than the server may have threads.
  EXPECT_OK(Call("GetDatabases", "{}"));
  silent.front().ReadUntilClosed();
}

TEST_F(GrpcLimitsTest, AScanStopsWhenItsCallerHasGone) {
  ASSERT_OK(catalog_.CreateTable("t", {"k:string"}));
  for (int batch = 0; batch < 200; ++batch) {
    const auto input = [&](int i) { return absl::StrCat(R"({"Values":[")", batch * 100 + i, "\"]}"); };
    ASSERT_OK(catalog_.CallOn("t", "BatchCreatePartition", "\"PartitionInputList\":" + JsonArray(100, input)));
  }
  std::string slow_filter = "k LIKE '%x_'";
  for (int i = 0; i < 100; ++i) absl::StrAppend(&slow_filter, " OR k LIKE '%x_", i, "'");
  const std::string request =
      absl::StrCat(R"({"DatabaseName":"db","TableName":"t","Expression":")", slow_filter, "\"}");

  const auto log = std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(1);
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("test", log));
  spdlog::set_level(spdlog::level::warn);
  Start();
  ASSERT_OK(Call("GetPartitions", request));
  // The deadline must pass after the scan has begun and before it ends, so ever longer ones are tried.
  for (auto time = 2ms; time < 1s && log->last_formatted().empty(); time += 2ms) {
    Call("GetPartitions", request, time).IgnoreError();
  }
  EXPECT_THAT(log->last_formatted(), testing::ElementsAre(HasSubstr("The caller has gone, so the scan was stopped")));
}

}  // namespace
}  // namespace gluepot::tests
