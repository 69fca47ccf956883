#include "server/api/validation.h"

#include <google/protobuf/message.h>
#include <google/protobuf/unknown_field_set.h>

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "gluepot/v1/rules.pb.h"
#include "proto/codec/schema.h"
#include "server/api/validation_faults.h"
#include "server/api/validation_text.h"
#include "server/api/validation_values.h"

namespace gluepot::api {
namespace {

using codec::Member;
using codec::Schema;
using google::protobuf::Message;
using google::protobuf::Reflection;

constexpr double kStartOfYear1 = -62'135'596'800;
constexpr double kStartOfYear10000 = 253'402'300'800;

struct Bounds {
  std::optional<int64_t> min;
  std::optional<int64_t> max;
};

Bounds BoundsAt(const Place& place) {
  const v1::Rules& rules = *place.member->rules;
  const auto given = [](bool is_set, int64_t limit) { return is_set ? std::optional(limit) : std::nullopt; };
  if (place.part == Place::Part::kWhole) {
    return {given(rules.has_min(), rules.min()), given(rules.has_max(), rules.max())};
  }
  if (place.part == Place::Part::kMapKey) {
    return {given(rules.has_key_min(), rules.key_min()), given(rules.has_key_max(), rules.key_max())};
  }
  return {given(rules.has_item_min(), rules.item_min()), given(rules.has_item_max(), rules.item_max())};
}

// Checks one message and those inside it.
class MessageChecker {
 public:
  MessageChecker(Message& message, const Schema& schema, Faults& faults)
      : message_(message), reflection_(*message.GetReflection()), schema_(schema), faults_(faults) {}

  void Check(const Place* parent) {
    if (!reflection_.GetUnknownFields(message_).empty()) reflection_.MutableUnknownFields(&message_)->Clear();
    const uint64_t sent_empty = NormalizeSentEmpty();
    for (const Member& member : schema_.members) {
      const bool is_single = member.shape == Member::Shape::kSingle;
      const int size = is_single ? 0 : reflection_.FieldSize(message_, member.field);
      const bool is_present =
          is_single ? reflection_.HasField(message_, member.field) : size > 0 || (sent_empty & member.bit) != 0;
      if (!is_present && !member.rules->required()) continue;

      const Place place{.parent = parent, .owner = &schema_, .member = &member};
      if (!is_present) {
        faults_.Missing(place);
      } else if (member.rules->unsupported()) {
        faults_.Unsupported(place);
      } else if (is_single) {
        CheckValue(place);
      } else {
        CheckCollection(place, size);
      }
    }
  }

 private:
  // Leaves each empty list or map that `sent_empty` names in it once, in order, and returns them as a set.
  uint64_t NormalizeSentEmpty() {
    const int size = schema_.sent_empty == nullptr ? 0 : reflection_.FieldSize(message_, schema_.sent_empty);
    if (size == 0) return 0;
    uint64_t empty = 0;
    for (int i = 0; i < size; ++i) {
      const Member* member = schema_.Find(reflection_.GetRepeatedUInt32(message_, schema_.sent_empty, i));
      if (member == nullptr || member->shape == Member::Shape::kSingle) continue;
      if (reflection_.FieldSize(message_, member->field) == 0) empty |= member->bit;
    }
    reflection_.ClearField(&message_, schema_.sent_empty);
    for (const Member* member : schema_.by_number) {
      if (member == nullptr || (empty & member->bit) == 0) continue;
      reflection_.AddUInt32(&message_, schema_.sent_empty, member->number);
    }
    return empty;
  }

  void CheckCollection(Place place, int size) {
    CheckBounds(place, Measure::kItems, size, [&] { return JavaText(message_, *place.member); });
    if (place.member->shape == Member::Shape::kList) {
      place.part = Place::Part::kItem;
      for (place.index = 0; place.index < size; ++place.index) CheckValue(place);
      return;
    }
    const auto entries = SortedEntries(message_, *place.member);
    for (const auto& [key, value] : entries) {
      place.key = key;
      place.part = Place::Part::kMapKey;
      CheckText(place, key);
      place.part = Place::Part::kMapValue;
      CheckText(place, value);
    }
    const auto same_key = [](const auto& a, const auto& b) { return a.first == b.first; };
    const auto has_empty_part = [](const auto& entry) { return entry.first.empty() || entry.second.empty(); };
    const bool has_repeats = std::ranges::adjacent_find(entries, same_key) != entries.end();
    if (std::ranges::any_of(entries, has_empty_part)) SetOmittedKeysAndValues(message_, *place.member);
    if (has_repeats) KeepLastOfEachKey(message_, *place.member);
  }

  // Checks a single member, or one item of a list.
  void CheckValue(const Place& place) {
    const auto* field = place.member->field;
    const bool is_item = place.part == Place::Part::kItem;
    switch (place.member->type) {
      case Member::Type::kMessage:
        return CheckNested(place, is_item ? *reflection_.MutableRepeatedMessage(&message_, field, place.index)
                                          : *reflection_.MutableMessage(&message_, field));
      case Member::Type::kString:
        return CheckText(place, is_item ? reflection_.GetRepeatedStringReference(message_, field, place.index, &copy_)
                                        : reflection_.GetStringReference(message_, field, &copy_));
      case Member::Type::kInt32:
        return CheckNumber(place, Read<int32_t>(place, &Reflection::GetInt32, &Reflection::GetRepeatedInt32));
      case Member::Type::kInt64:
        return CheckNumber(place, Read<int64_t>(place, &Reflection::GetInt64, &Reflection::GetRepeatedInt64));
      case Member::Type::kDouble:
        return CheckNumber(place, Read<double>(place, &Reflection::GetDouble, &Reflection::GetRepeatedDouble));
      case Member::Type::kTime:
        return CheckTime(place, Read<double>(place, &Reflection::GetDouble, &Reflection::GetRepeatedDouble));
      case Member::Type::kBool:
      case Member::Type::kBytes:
        return;
    }
  }

  template <class Number, class GetSingle, class GetItem>
  Number Read(const Place& place, GetSingle get_single, GetItem get_item) const {
    if (place.part == Place::Part::kItem) return (reflection_.*get_item)(message_, place.member->field, place.index);
    return (reflection_.*get_single)(message_, place.member->field);
  }

  void CheckNested(const Place& place, Message& nested) {
    MessageChecker(nested, *place.member->message, faults_).Check(&place);
  }

  void CheckText(const Place& place, absl::string_view text) {
    const v1::Rules& rules = *place.member->rules;
    const auto [min, max] = BoundsAt(place);
    // Text has no more characters than bytes, and has some if it has bytes, so most need not be counted.
    if (text.empty() || min > 1 || (max && std::ssize(text) > *max)) {
      CheckBounds(place, Measure::kCharacters, TextLength(text), [&] { return text; });
    }
    if (place.part == Place::Part::kMapValue) return;
    // An empty string is a matter for the lower bound, whose exception is another.
    const bool is_too_short = text.empty() && min > 0;
    if (!is_too_short && !MatchesPattern(rules.pattern(), text)) faults_.PatternMismatch(place, text);
    const auto& choices = rules.one_of();
    if (!choices.empty() && std::find(choices.begin(), choices.end(), text) == choices.end()) faults_.NotOneOf(place);
  }

  template <class Number>
  void CheckNumber(const Place& place, Number number) {
    CheckBounds(place, Measure::kValue, number, [&] { return absl::StrCat(number); });
  }

  void CheckTime(const Place& place, double seconds) {
    const bool is_readable = seconds >= kStartOfYear1 && seconds < kStartOfYear10000;  // NaN is not.
    if (!is_readable) faults_.UnreadableTime(place);
  }

  template <class Number, class Print>
  void CheckBounds(const Place& place, Measure measure, Number amount, Print print) {
    const auto [min, max] = BoundsAt(place);
    if (max && amount > *max) faults_.AboveMax(place, print(), measure, *max);
    if (min && !(amount >= *min)) faults_.BelowMin(place, measure, *min);  // NaN meets no bound.
  }

  Message& message_;
  const Reflection& reflection_;
  const Schema& schema_;
  Faults& faults_;
  std::string copy_;  // Where reflection may put a string that it cannot point to.
};

// Clients send an empty string for these to mean none.
void ClearEmptyDefaults(Message& request, const Schema& schema) {
  const Reflection& reflection = *request.GetReflection();
  for (const absl::string_view name : {"CatalogId", "NextToken"}) {
    const Member* member = schema.Find(name);
    if (member != nullptr && reflection.GetString(request, member->field).empty()) {
      reflection.ClearField(&request, member->field);
    }
  }
}

}  // namespace

absl::Status Validate(Message& request) {
  const Schema& schema = codec::SchemaOf(*request.GetDescriptor());
  ClearEmptyDefaults(request, schema);
  Faults faults;
  MessageChecker(request, schema, faults).Check(nullptr);
  return faults.ToStatus();
}

}  // namespace gluepot::api
