#include "server/api/api.h"

#include <google/protobuf/arena.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <atomic>
#include <chrono>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "proto/glue_error.h"
#include "proto/support/abridge.h"
#include "proto/support/printable.h"
#include "server/aids/faults/awkward.h"
#include "server/aids/faults/faults.h"
#include "server/aids/log/call_log.h"
#include "server/aids/log/item_errors.h"
#include "server/aids/log/listings.h"
#include "server/aids/policies/authorization.h"
#include "server/api/admission.h"
#include "server/api/backend.h"
#include "server/api/lean_batch.h"
#include "server/api/operations.h"
#include "server/athena/errors.h"
#include "server/calls/needs.h"
#include "server/calls/subject.h"
#include "server/catalog/errors.h"
#include "server/files/no_store.h"
#include "server/governance/grant_governor.h"
#include "server/validation/sizes.h"
#include "server/validation/validation.h"

namespace gluepot::api {
namespace {

namespace pb = google::protobuf;

constexpr size_t kAccountDigits = 12;
constexpr size_t kMaxRegionLength = 63;
constexpr size_t kMaxErrorTextBytes = size_t{32} << 10;

// By something of their RPC's.
template <class Key>
absl::flat_hash_map<Key, const Operation*> IndexOperations(Key (*key_of)(const pb::MethodDescriptor&)) {
  absl::flat_hash_map<Key, const Operation*> index;
  for (const Operation& operation : Operations()) index.emplace(key_of(*operation.method), &operation);
  return index;
}

const Operation& OperationTaking(const pb::Descriptor& request) {
  static const auto by_request =
      IndexOperations(+[](const pb::MethodDescriptor& method) { return method.input_type(); });
  return *by_request.at(&request);
}

bool IsAccount(absl::string_view text) {
  return text.size() == kAccountDigits && absl::c_all_of(text, absl::ascii_isdigit);
}

absl::StatusOr<pb::Message*> ParseRequest(const Operation& operation, absl::string_view bytes, pb::Arena& arena) {
  pb::Message* request = operation.request_prototype->New(&arena);
  if (request->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return request;
  return GlueError(kSerialization, absl::StrCat("The request is not a valid ", request->GetTypeName()),
                   "It is cut off, is another message, or has a string that is not UTF-8.");
}

// `subject` is set even if the request is not valid.
absl::StatusOr<pb::Message*> ReadRequest(const Operation& operation, absl::string_view bytes, pb::Arena& arena,
                                         calls::Subject& subject, catalog::Call& call) {
  const auto read = [&](absl::string_view wire) -> absl::StatusOr<pb::Message*> {
    RETURN_IF_ERROR(validation::CheckSizes(*operation.method->input_type(), wire));
    ASSIGN_OR_RETURN(pb::Message* const request, ParseRequest(operation, wire, arena));
    subject = operation.subject_fields.Read(*request);
    RETURN_IF_ERROR(validation::Validate(*request, wire));
    return request;
  };
  if (auto lean = operation.traits && operation.traits->batches_partitions ? LeanBatch::Of(bytes) : std::nullopt) {
    // A refusal lists the faults of all partitions, so it needs them whole.
    if (const absl::StatusOr<pb::Message*> request = read(lean->request); request.ok()) {
      call.repeats_columns = std::move(lean->repeats_columns);
      return request;
    }
  }
  return read(bytes);
}

// Asking costs a system call or a lock, so this lets a loop ask at every turn.
class CallerWatch {
 public:
  explicit CallerWatch(absl::FunctionRef<bool()> caller_gone) : caller_gone_(caller_gone) {}

  bool operator()() const {
    const Clock::time_point now = Clock::now();
    if (now < quiet_until_.load()) return false;
    if (caller_gone_()) return true;
    quiet_until_ = now + std::chrono::milliseconds(1);
    return false;
  }

 private:
  using Clock = std::chrono::steady_clock;

  absl::FunctionRef<bool()> caller_gone_;
  mutable std::atomic<Clock::time_point> quiet_until_;
};

// Any operation's refusal may quote the request, or what is stored.
absl::Status Abridged(const absl::Status& error) {
  const absl::Status abridged =
      GlueError({ExceptionName(error), error.code()}, Abridge(error.message(), kMaxErrorTextBytes),
                Abridge(Hint(error), kMaxErrorTextBytes));
  return files::IsNoStore(error) ? files::AsNoStore(abridged) : abridged;
}

catalog::Need NeedOf(const Operation& operation, const pb::Message& request) {
  if (operation.traits) return calls::NeedOf(*operation.traits);
  return {catalog::Need::On::kTable, operation.needs(request).permission};
}

// Whether the values that a logged filter met can go with no deleting call in its log's catalog.
bool MayLoseValuesUnseen(Backend& backend, const catalog::Caller& caller, const catalog::ScanReport& scan) {
  if (!scan.table_to_sample || scan.is_next_page || caller.observer) return false;
  return scan.is_elsewhere || !caller.guest_account.empty() || !backend.crawls.Owners().empty();
}

void StartOnWarnings(Backend& backend, const catalog::Caller& caller) {
  backend.warnings.StartUnlessBusy(caller);
  if (!caller.guest_account.empty()) backend.warnings.StartUnlessBusy(caller.In(caller.guest_account, caller.region));
}

using Handler = absl::FunctionRef<absl::StatusOr<catalog::Reply>(Backend&, const catalog::Call&, pb::Message&)>;

absl::StatusOr<std::string> TakePath(Backend& backend, const Operation& operation, const Credentials& credentials,
                                     absl::string_view bytes, absl::FunctionRef<bool()> caller_gone, Handler handler) {
  const pb::MethodDescriptor& method = *operation.method;
  aids::LoggedCall logged{.start = absl::Now(),
                          .operation = operation.traits ? operation.traits->Name() : std::string(method.name())};
  const calls::Subject& subject = logged.subject;

  // Identify.
  const absl::StatusOr<catalog::Caller> caller = Identify(backend, credentials);
  if (!caller.ok()) {
    aids::LogRefusal(logged.operation, caller.status());
    return caller.status();
  }
  catalog::Caller at_work = credentials.host.empty() ? *caller : caller->In(credentials.host, caller->region);
  const auto policy = caller->has_policy ? backend.policies.Find(caller->access_key) : nullptr;
  std::optional<aids::PolicyGuard> guard;
  std::optional<governance::GrantGovernor> governor;
  const CallerWatch watch(caller_gone);
  catalog::Call call{*backend.catalog, at_work, watch, method.name()};

  absl::StatusOr<catalog::Reply> reply = [&]() -> absl::StatusOr<catalog::Reply> {
    // Validate. The subject is read now, since the handler may consume the request.
    pb::Arena arena;
    ASSIGN_OR_RETURN(pb::Message* const request, ReadRequest(operation, bytes, arena, logged.subject, call));
    RETURN_IF_ERROR(backend.seed.FillIfNew(call));
    const auto run = [&] {
      if (operation.deletes != calls::Deletes::kNothing) backend.warnings.Start(at_work);
      return handler(backend, call, *request);
    };

    // Authorize.
    const std::string named = CatalogNamedBy(operation, *request, at_work.region);
    const absl::Status entered = EnterCatalog(call, operation, named, at_work);
    if (named != at_work.account && IsAccount(named)) logged.host_account = named;
    RETURN_IF_ERROR(entered);
    call.guard = &guard.emplace(GuardOf(backend, policy.get(), call, operation, subject, *request));
    call.governor = &governor.emplace(call.caller, NeedOf(operation, *request));
    if (!operation.traits) return run();
    const calls::Traits& traits = *operation.traits;
    RETURN_IF_ERROR(aids::Authorize(call, *guard, traits, subject, *request));

    // Faults.
    const bool meets_faults = backend.faults.MayAffect(*caller);
    if (meets_faults) RETURN_IF_ERROR(aids::StrikeBefore(backend.faults, call, traits, subject));
    const std::optional<int64_t> seed = meets_faults ? backend.faults.AwkwardSeed(at_work) : std::nullopt;
    // Athena's listings of metadata are awkward through the Glue calls that they make.
    const bool is_awkward = operation.IsOf(calls::kGlueService) && (seed || aids::ContinuesAwkwardListing(*request));

    // Run.
    ASSIGN_OR_RETURN(
        catalog::Reply result,
        is_awkward ? aids::RunAwkwardly(method, traits, at_work, subject, *request, seed.value_or(0), run) : run());
    if (meets_faults) RETURN_IF_ERROR(aids::StrikeAfter(backend.faults, call, traits, subject));
    RETURN_IF_ERROR(guard->HideForbidden(subject.database, traits, *method.output_type(), result));
    return result;
  }();

  // Log.
  logged.elapsed = absl::Now() - logged.start;
  if (reply.ok()) logged.scan = std::move(reply->scan);
  if (logged.scan) logged.tokens = aids::TokensOfPage(bytes, reply->bytes);
  if (reply.ok() && governor) logged.left_out = reply->left_out + governor->left_out();
  absl::Status outcome = reply.ok() ? operation.item_errors.Summarize(bytes, reply->bytes) : Abridged(reply.status());
  if (reply.ok()) outcome.Update(reply->setback);
  const bool is_urgent = logged.scan && MayLoseValuesUnseen(backend, at_work, *logged.scan);
  const bool is_athenas_error = !reply.ok() && operation.IsOf(calls::kAthenaService);
  aids::LogCall(operation.traits ? &backend.log : nullptr, at_work, std::move(logged),
                is_athenas_error ? athena::AsAthenaException(outcome) : outcome);
  if (is_urgent) StartOnWarnings(backend, at_work);
  if (!reply.ok()) return outcome;
  return std::move(reply->bytes);
}

Credentials CredentialsOf(const catalog::Caller& caller) {
  return {caller.OwnAccount(), caller.region,
          caller.access_key,   caller.observer ? "true" : "",
          caller.via_athena,   caller.guest_account.empty() ? absl::string_view() : caller.account};
}

}  // namespace

std::vector<RoutedMethod> RoutedMethods(absl::string_view service) {
  std::vector<RoutedMethod> routed;
  for (const Operation& operation : Operations()) {
    if (!operation.route.verb.empty() && operation.method->service()->name() == service)
      routed.push_back({operation.route, operation.method});
  }
  return routed;
}

absl::Span<const pb::MethodDescriptor* const> Methods() {
  static const auto methods = [] {
    std::vector<const pb::MethodDescriptor*> list;
    for (const Operation& operation : Operations()) {
      if (!operation.traits || operation.IsOf(calls::kGlueService)) list.push_back(operation.method);
    }
    return list;
  }();
  return methods;
}

absl::StatusOr<const pb::MethodDescriptor*> FindMethod(absl::string_view service, absl::string_view operation) {
  using Name = std::pair<absl::string_view, absl::string_view>;
  static const auto by_name = IndexOperations(
      +[](const pb::MethodDescriptor& method) { return Name(method.service()->name(), method.name()); });
  if (const auto found = by_name.find(Name(service, operation)); found != by_name.end()) return found->second->method;
  return GlueError(kNotImplemented, absl::StrCat("gluepot does not implement the operation ", operation),
                   "gluepot serves Glue's Data Catalog; docs/compatibility.md lists the operations.");
}

absl::StatusOr<catalog::Caller> Identify(Backend& backend, const Credentials& credentials) {
  auto [account, region, access_key, observer, via_athena, host] = credentials;
  const auto [principal, policy] = backend.policies.HolderOf(std::string(access_key));
  if (!principal && absl::StartsWith(access_key, "arn:")) return aids::NoPrincipal(access_key);
  if (account.empty() && principal) account = principal->account;
  if (account.empty() && IsAccount(access_key)) account = access_key;
  if (!account.empty() && !IsAccount(account)) {
    return GlueError(kInvalidInput, "The account is not 12 digits", "Give an AWS account id, such as 123456789012.");
  }
  const auto fits_region = [](char c) { return absl::ascii_isalnum(c) || c == '-'; };
  if (region.size() > kMaxRegionLength || !absl::c_all_of(region, fits_region)) {
    return GlueError(kInvalidInput, "The region is not a region's name",
                     "Use letters, digits and hyphens, as in us-east-1.");
  }
  catalog::Caller caller{.access_key = std::string(access_key), .observer = absl::EqualsIgnoreCase(observer, "true")};
  if (!account.empty()) caller.account = std::string(account);
  if (!region.empty()) caller.region = absl::AsciiStrToLower(region);
  caller.via_athena = via_athena;
  caller.has_policy = policy != nullptr;
  if (!principal) return caller;
  // A query goes on after the session that started it has ended.
  if (!via_athena && principal->expires < absl::Now()) {
    return GlueError({"ExpiredTokenException", absl::StatusCode::kUnauthenticated},
                     "The security token included in the request is expired", "Call AssumeRole again.");
  }
  if (principal->account != caller.account) caller.guest_account = principal->account;
  caller.identity = principal->identity;
  caller.session = principal->session;
  return caller;
}

absl::StatusOr<std::string> Handle(Backend& backend, const pb::MethodDescriptor& method, const Credentials& credentials,
                                   absl::string_view bytes, absl::FunctionRef<bool()> caller_gone) {
  const Operation& operation = OperationTaking(*method.input_type());
  return TakePath(backend, operation, credentials, bytes, caller_gone, operation.run);
}

absl::Status Invoke(Backend& backend, const Credentials& credentials, const pb::Message& request, pb::Message& response,
                    absl::FunctionRef<bool()> caller_gone) {
  const pb::MethodDescriptor& method = *OperationTaking(*request.GetDescriptor()).method;
  if (response.GetDescriptor() != method.output_type()) {
    return absl::InternalError(absl::StrCat(method.name(), " does not give a ", response.GetTypeName()));
  }
  ASSIGN_OR_RETURN(const std::string reply,
                   Handle(backend, method, credentials, catalog::Serialize(request), caller_gone));
  return catalog::ParseInto(reply, response);
}

absl::Status Invoker::operator()(const pb::Message& request, pb::Message& response) const {
  if (caller_gone()) return catalog::CallerGone();
  return Invoke(backend, CredentialsOf(caller), request, response, caller_gone);
}

absl::Status Invoker::As(const pb::Message& request, absl::FunctionRef<absl::Status(const catalog::Call&)> work) const {
  const auto handler = [&](Backend&, const catalog::Call& call, pb::Message&) -> absl::StatusOr<catalog::Reply> {
    RETURN_IF_ERROR(work(call));
    return catalog::Reply();
  };
  return TakePath(backend, OperationTaking(*request.GetDescriptor()), CredentialsOf(caller),
                  catalog::Serialize(request), caller_gone, handler)
      .status();
}

void LogRefusedCall(Backend& backend, const Credentials& credentials, absl::string_view operation, bool is_aws,
                    const absl::Status& error) {
  const absl::StatusOr<catalog::Caller> caller = Identify(backend, credentials);
  if (!is_aws || !caller.ok()) return aids::LogRefusal(operation, error);
  aids::LogCall(&backend.log, *caller, {.start = absl::Now(), .operation = Printable(operation)}, error);
}

}  // namespace gluepot::api
