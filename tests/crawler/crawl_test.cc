// Crawls of a store that does what no real one can be made to. tests/e2e/crawlers has the rest.

#include <functional>
#include <new>
#include <stdexcept>

#include "absl/synchronization/notification.h"
#include "server/api/api.h"
#include "server/api/backend.h"
#include "server/crawler/crawlers.h"
#include "tests/support/status_matchers.h"

namespace gluepot::crawler {
namespace {

using testing::HasSubstr;
using tests::IsRefused;

// Holds nothing, and runs `on_walk` before it says so.
class EmptyStore : public files::ObjectStore {
 public:
  explicit EmptyStore(const std::function<void()>& on_walk) : on_walk_(on_walk) {}

  std::unique_ptr<const ObjectStore> StoppedBy(files::StopCheck /*is_stopped*/) const override {
    return std::make_unique<EmptyStore>(on_walk_);
  }
  absl::Status Walk(absl::string_view /*folder*/, absl::string_view /*after*/, Visitor /*visit*/) const override {
    on_walk_();
    return absl::OkStatus();
  }
  absl::StatusOr<bool> Exists(absl::string_view /*location*/) const override { return false; }
  absl::StatusOr<std::string> Read(absl::string_view file, int64_t /*offset*/, int64_t /*length*/) const override {
    return absl::NotFoundError(file);
  }
  absl::StatusOr<std::string> ReadWhole(absl::string_view file, int64_t limit) const override {
    return Read(file, 0, limit);
  }
  absl::Status Put(absl::string_view, absl::string_view) const override { return absl::UnimplementedError("Put"); }
  absl::StatusOr<std::string> PathForReaders(absl::string_view file) const override { return std::string(file); }

 private:
  const std::function<void()>& on_walk_;
};

class CrawlTest : public testing::Test {
 protected:
  void SetUp() override {
    v1::CreateCrawlerRequest request;
    request.set_role("r");
    request.set_database_name("db");
    request.mutable_targets()->add_s3_targets()->set_path("s3://b/t");
    ASSERT_OK(Send<v1::CreateCrawlerResponse>(request));
  }

  template <class Response, class Request>
  absl::StatusOr<Response> Send(Request request) {
    request.set_name("c");
    Response response;
    RETURN_IF_ERROR(api::Invoke(backend_, {}, request, response, files::NeverStopped));
    return response;
  }

  auto Start() { return Send<v1::StartCrawlerResponse>(v1::StartCrawlerRequest()); }
  auto Stop() { return Send<v1::StopCrawlerResponse>(v1::StopCrawlerRequest()); }
  v1::Crawler Get() { return Send<v1::GetCrawlerResponse>(v1::GetCrawlerRequest())->crawler(); }

  v1::LastCrawlInfo AwaitLastCrawl() {
    for (const auto& [id, is_stopping] : backend_.crawls.Read(caller_)) backend_.crawls.AwaitEnd(id);
    return Get().last_crawl();
  }

  absl::Notification release_;
  std::function<void()> on_walk_;
  const catalog::Caller caller_;
  api::Backend backend_{catalog::Catalog::Open({}).value(), std::make_unique<EmptyStore>(on_walk_)};
};

TEST_F(CrawlTest, AnExceptionFailsOnlyThatCrawl) {
  on_walk_ = [] { throw std::bad_alloc(); };
  ASSERT_OK(Start());
  const v1::LastCrawlInfo last = AwaitLastCrawl();
  EXPECT_EQ(last.status(), "FAILED");
  EXPECT_THAT(last.error_message(), HasSubstr("bad_alloc"));
  on_walk_ = [] {};
  ASSERT_OK(Start());
  EXPECT_EQ(AwaitLastCrawl().status(), "SUCCEEDED");
}

TEST_F(CrawlTest, AnExceptionEndsOnlyThatJob) {
  ASSERT_OK(backend_.crawls.Start(
      caller_, 1, [](const std::stop_token&, catalog::Progress&) { throw std::runtime_error("broken"); }));
  backend_.crawls.AwaitEnd(1);
  EXPECT_THAT(backend_.crawls.Read(caller_), testing::IsEmpty());
}

TEST_F(CrawlTest, ItIsStoppingUntilItHasEnded) {
  on_walk_ = [&] { release_.WaitForNotification(); };
  ASSERT_OK(Start());
  EXPECT_OK(Stop());
  EXPECT_EQ(Get().state(), "STOPPING");
  EXPECT_THAT(Stop(), IsRefused(kCrawlerStopping, HasSubstr("already stopping")));
  release_.Notify();
  EXPECT_EQ(AwaitLastCrawl().status(), "CANCELLED");
}

}  // namespace
}  // namespace gluepot::crawler
