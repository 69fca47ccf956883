#include "server/validation/values.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace gluepot::validation {
namespace {

using codec::Member;
using google::protobuf::Message;

constexpr int kNotInList = -1;

std::string MemberText(const Message& message, const Member& member);

std::string MessageText(const Message& message, const codec::Schema& schema) {
  const auto append_member = [&](std::string* text, const Member& member) {
    absl::StrAppend(text, JavaName(member), "=", MemberText(message, member));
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

// The keys and values of a map, by key. They point into `message`.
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

std::string MemberText(const Message& message, const Member& member) {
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

}  // namespace

std::string JavaText(absl::string_view owner, const Member& member) {
  auto& factory = *google::protobuf::MessageFactory::generated_factory();
  const std::unique_ptr<Message> message(factory.GetPrototype(member.field->containing_type())->New());
  (void)message->ParseFromArray(owner.data(), static_cast<int>(owner.size()));  // Else it shows what did parse.
  return MemberText(*message, member);
}

std::string JavaName(const Member& member) {
  std::string name = member.name;
  name[0] = absl::ascii_tolower(name[0]);
  return name;
}

}  // namespace gluepot::validation
