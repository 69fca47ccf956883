#include "server/api/spaces.h"

#include "absl/random/random.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "proto/status_macros.h"
#include "proto/support/abridge.h"
#include "proto/support/printable.h"
#include "server/api/backend.h"
#include "server/files/metadata_only_store.h"

namespace gluepot::api {
namespace {

// Not EntityNotFoundException, which the code under test may expect.
constexpr Exception kSpaceNotOpen{"SpaceNotOpenException", absl::StatusCode::kFailedPrecondition};
constexpr size_t kMaxEchoedIdBytes = 100;

// The server's own files are not those that a test wrote, so reading them could let it pass falsely.
constexpr char kNoFilesCause[] = "a space, which --gluepot-url uses, has no access to data files";
constexpr char kNoFilesCure[] = "Run tests that need data files on a server of their own, as pytest does by default.";

// Is in `count` for as long as it lives.
struct Space : fixtures::Leased {
  explicit Space(std::atomic<int>& spaces) : count(spaces), is_over_limit(++count > Spaces::kLimit) {}
  ~Space() override {
    backend.reset();
    --count;
  }

  std::atomic<int>& count;
  bool is_over_limit;
  std::unique_ptr<Backend> backend;
};

// Leases are granted to a catalog, and a space belongs to none.
const catalog::Caller& Anyone() {
  static const catalog::Caller caller;
  return caller;
}

absl::Status SpaceNotOpen(absl::string_view id) {
  return GlueError(kSpaceNotOpen,
                   absl::StrCat("The space ", Printable(Abridge(id, kMaxEchoedIdBytes)), " is not open."),
                   "A space ends when it is closed, when it has been idle for its IdleSeconds, and with the server.");
}

}  // namespace

absl::StatusOr<std::string> Spaces::Open(const SpaceOptions& options) {
  auto space = std::make_shared<Space>(count_);
  if (space->is_over_limit) {
    return GlueError(kResourceNumberLimitExceeded, absl::StrCat("The server is at its limit of ", kLimit, " spaces."),
                     "Close each space after its tests, or wait for idle ones to end.");
  }
  ASSIGN_OR_RETURN(std::unique_ptr<catalog::Catalog> empty, catalog::Catalog::Open({}));
  space->backend =
      std::make_unique<Backend>(std::move(empty), files::OpenMetadataOnlyStore(kNoFilesCause, kNoFilesCure));
  if (options.awkward) space->backend->faults.MakeAwkwardTheDefault();
  const auto id = absl::Uniform<uint64_t>(absl::BitGen());
  leases_.Grant(Anyone(), id, std::move(space), options.idle_limit);
  return absl::StrCat(absl::Hex(id, absl::kZeroPad16));
}

absl::StatusOr<std::shared_ptr<Backend>> Spaces::Use(absl::string_view id) {
  uint64_t number = 0;
  const std::shared_ptr<Space> space =
      absl::SimpleHexAtoi(id, &number) ? leases_.Use<Space>(Anyone(), number) : nullptr;
  if (space == nullptr) return SpaceNotOpen(id);
  return std::shared_ptr<Backend>(space, space->backend.get());
}

absl::Status Spaces::Close(absl::string_view id) {
  uint64_t number = 0;
  return absl::SimpleHexAtoi(id, &number) && leases_.End(Anyone(), number) ? absl::OkStatus() : SpaceNotOpen(id);
}

}  // namespace gluepot::api
