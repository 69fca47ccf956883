#include "server/aids/faults/awkward.h"

#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <random>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gluepot/v1/partition.pb.h"
#include "gluepot/v1/rules.pb.h"
#include "proto/support/fold_name.h"
#include "server/calls/page.h"
#include "server/catalog/encoding.h"
#include "server/catalog/page_token.h"

namespace gluepot::aids {
namespace {

namespace pb = google::protobuf;

// Starts a token that wraps the listing's own. No other token holds it.
constexpr absl::string_view kTokenMark = "~";
// Stands for the listing's own token when only an empty page is left.
constexpr absl::string_view kEnded = ".";

// Uses none of the standard's distributions: they differ between libraries, which would give a seed another meaning.
class Dice {
 public:
  explicit Dice(const std::string& seed) : Dice(std::seed_seq(seed.begin(), seed.end())) {}

  size_t Below(size_t bound) { return engine_() % bound; }

  void Shuffle(std::vector<absl::string_view>& items) {
    for (size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[Below(left)]);
  }

 private:
  explicit Dice(std::seed_seq sequence) : engine_(sequence) {}

  std::mt19937_64 engine_;
};

bool OrderMatters(calls::Order order, const pb::Message& request) {
  if (order != calls::Order::kIfSortCriteria) return order == calls::Order::kFixed;
  return request.GetReflection()->FieldSize(request, request.GetDescriptor()->FindFieldByName("sort_criteria")) > 0;
}

// Pages start tiny, so that a small fixture takes several, and double, so that a large table does not take for ever.
void ShortenPage(uint64_t page_number, Dice& dice, pb::Message& request) {
  const pb::FieldDescriptor* field = request.GetDescriptor()->FindFieldByName("max_results");
  if (field == nullptr) return;
  const pb::Reflection& reflection = *request.GetReflection();
  const int64_t allowed = reflection.HasField(request, field) ? reflection.GetInt32(request, field)
                                                              : field->options().GetExtension(v1::rules).max();
  const int64_t most = std::clamp<int64_t>(allowed, 1, int64_t{2} << std::min<uint64_t>(page_number, 10));
  reflection.SetInt32(&request, field, static_cast<int32_t>(most - dice.Below(most / 2 + 1)));
}

// The first page is always empty. Later only even ones can be, so that the listing moves on.
absl::StatusOr<catalog::Reply> RunListing(const pb::MethodDescriptor& method, const calls::Traits& traits,
                                          const catalog::Caller& caller, const calls::Subject& subject,
                                          pb::Message& request, int64_t seed,
                                          absl::FunctionRef<absl::StatusOr<catalog::Reply>()> run) {
  const std::string listing = absl::StrCat(method.name(), "/", FoldName(subject.database), "/", FoldName(subject.table),
                                           "/", subject.expression);
  const std::string identity = caller.CatalogKey() + listing;
  const std::string token = calls::TextField(request, "next_token");
  catalog::PagePosition position{.resume_at = token};
  if (absl::StartsWith(token, kTokenMark)) {
    ASSIGN_OR_RETURN(position, catalog::DecodePageToken(identity, token.size() > 1 ? token.substr(1) : token));
  }
  const uint64_t page_number = position.index_id;
  const bool ended = page_number > 0 && position.resume_at == kEnded;
  Dice dice(absl::StrCat(seed, "/", listing, "/", page_number));
  const bool empty = ended || page_number == 0 || (page_number % 2 == 0 && dice.Below(2) == 0);
  const bool shuffled = !OrderMatters(traits.order, request);

  const pb::FieldDescriptor* token_field = request.GetDescriptor()->FindFieldByName("next_token");
  request.GetReflection()->ClearField(&request, token_field);
  if (!ended && !position.resume_at.empty())
    request.GetReflection()->SetString(&request, token_field, position.resume_at);
  ShortenPage(empty ? 0 : page_number, dice, request);
  // An empty page runs too, to be refused for whatever a full one would be.
  ASSIGN_OR_RETURN(catalog::Reply reply, run());

  calls::Page page(*method.output_type(), reply.bytes);
  if (empty) page.items.clear();
  if (shuffled) dice.Shuffle(page.items);
  if (reply.scan) {
    reply.scan->returned = std::ssize(page.items);
    reply.scan->is_next_page = !token.empty();
  }
  if (!empty && page.next_token.empty() && dice.Below(2) == 0) return catalog::Reply{page.Encode(), reply.scan};
  const std::string resume_at = empty                     ? position.resume_at
                                : page.next_token.empty() ? std::string(kEnded)
                                                          : page.next_token;
  page.next_token =
      ended ? "" : absl::StrCat(kTokenMark, catalog::EncodePageToken(identity, {resume_at, page_number + 1}));
  return catalog::Reply{page.Encode(), reply.scan};
}

// At least half of the partitions stay, so that asking again comes to an end.
std::string LeaveKeysUnprocessed(absl::string_view reply, int64_t seed) {
  calls::Page page(*v1::BatchGetPartitionResponse::descriptor(), reply);
  if (page.items.size() < 2) return page.Encode();
  Dice dice(absl::StrCat(seed, "/", page.items.size()));
  dice.Shuffle(page.items);
  std::string unprocessed;
  for (size_t left = 1 + dice.Below(page.items.size() / 2); left > 0; --left) {
    v1::PartitionValueList key;
    for (const absl::string_view value : calls::TextsIn(page.items.back(), v1::Partition::kValuesFieldNumber)) {
      key.add_values(std::string(value));
    }
    codec::AppendLengthDelimited(v1::BatchGetPartitionResponse::kUnprocessedKeysFieldNumber, catalog::Serialize(key),
                                 unprocessed);
    page.items.pop_back();
  }
  return page.Encode() + unprocessed;
}

}  // namespace

bool ContinuesAwkwardListing(const pb::Message& request) {
  return absl::StartsWith(calls::TextField(request, "next_token"), kTokenMark);
}

absl::StatusOr<catalog::Reply> RunAwkwardly(const pb::MethodDescriptor& method, const calls::Traits& traits,
                                            const catalog::Caller& caller, const calls::Subject& subject,
                                            pb::Message& request, int64_t seed,
                                            absl::FunctionRef<absl::StatusOr<catalog::Reply>()> run) {
  if (calls::RequestField(*method.input_type(), "next_token").exists())
    return RunListing(method, traits, caller, subject, request, seed, run);
  ASSIGN_OR_RETURN(catalog::Reply reply, run());
  if (method.output_type() == v1::BatchGetPartitionResponse::descriptor())
    reply.bytes = LeaveKeysUnprocessed(reply.bytes, seed);
  return reply;
}

}  // namespace gluepot::aids
