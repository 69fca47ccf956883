#include "server/api/validation_values.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace gluepot::api {
namespace {

using codec::Member;
using google::protobuf::Message;

constexpr int kNotInList = -1;

std::string MessageText(const Message& message, const codec::Schema& schema) {
  const auto append_member = [&](std::string* text, const Member& member) {
    absl::StrAppend(text, JavaName(member), "=", JavaText(message, member));
  };
  return absl::StrCat(schema.name, "(", absl::StrJoin(schema.members, ", ", append_member), ")");
}

std::string ValueText(const Message& message, const Member& member, int index) {
  const auto& reflection = *message.GetReflection();
  if (member.type == Member::Type::kMessage) {
    return MessageText(index == kNotInList ? reflection.GetMessage(message, member.field)
                                           : reflection.GetRepeatedMessage(message, member.field, index),
                       *member.message);
  }
  if (member.type == Member::Type::kString) {
    return index == kNotInList ? reflection.GetString(message, member.field)
                               : reflection.GetRepeatedString(message, member.field, index);
  }
  std::string text;
  google::protobuf::TextFormat::PrintFieldValueToString(message, member.field, index, &text);
  return text;
}

}  // namespace

std::vector<std::pair<absl::string_view, absl::string_view>> SortedEntries(const Message& message,
                                                                           const Member& member) {
  const auto& reflection = *message.GetReflection();
  const auto& entry_type = *member.field->message_type();
  std::vector<std::pair<absl::string_view, absl::string_view>> entries(reflection.FieldSize(message, member.field));
  std::string unused;  // Only a field stored as a Cord is copied here, and the API has none.
  int index = 0;
  for (auto& [key, value] : entries) {
    const Message& entry = reflection.GetRepeatedMessage(message, member.field, index++);
    const auto& entry_reflection = *entry.GetReflection();
    key = entry_reflection.GetStringReference(entry, entry_type.map_key(), &unused);
    value = entry_reflection.GetStringReference(entry, entry_type.map_value(), &unused);
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

void KeepLastOfEachKey(Message& message, const Member& member) {
  const auto& reflection = *message.GetReflection();
  const size_t size = reflection.FieldSize(message, member.field);
  absl::flat_hash_map<std::string, int> positions;
  for (size_t i = 0; i < size; ++i) {
    const Message& entry = reflection.GetRepeatedMessage(message, member.field, i);
    const std::string key = entry.GetReflection()->GetString(entry, entry.GetDescriptor()->map_key());
    reflection.SwapElements(&message, member.field, i, positions.try_emplace(key, positions.size()).first->second);
  }
  for (size_t i = positions.size(); i < size; ++i) reflection.RemoveLast(&message, member.field);
}

void SetOmittedKeysAndValues(Message& message, const Member& member) {
  const auto& reflection = *message.GetReflection();
  const auto& entry_type = *member.field->message_type();
  for (int i = 0; i < reflection.FieldSize(message, member.field); ++i) {
    Message& entry = *reflection.MutableRepeatedMessage(&message, member.field, i);
    for (const auto* part : {entry_type.map_key(), entry_type.map_value()}) {
      if (entry.GetReflection()->GetString(entry, part).empty()) entry.GetReflection()->SetString(&entry, part, "");
    }
  }
}

std::string JavaText(const Message& message, const Member& member) {
  const auto& reflection = *message.GetReflection();
  if (member.shape == Member::Shape::kSingle) {
    return reflection.HasField(message, member.field) ? ValueText(message, member, kNotInList) : "null";
  }
  const int size = reflection.FieldSize(message, member.field);
  if (size == 0) return "null";
  if (member.shape == Member::Shape::kMap) {
    return absl::StrCat("{", absl::StrJoin(SortedEntries(message, member), ", ", absl::PairFormatter("=")), "}");
  }
  std::string text = "[";
  for (int i = 0; i < size; ++i) absl::StrAppend(&text, i == 0 ? "" : ", ", ValueText(message, member, i));
  return text + "]";
}

std::string JavaName(const Member& member) {
  std::string name = member.name;
  name[0] = absl::ascii_tolower(name[0]);
  return name;
}

}  // namespace gluepot::api
