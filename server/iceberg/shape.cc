#include "server/iceberg/shape.h"

namespace gluepot::iceberg {
namespace {

// Reads the member and drops its value. So a check and a read refuse the same input, in the same words.
void CheckMember(const Object& owner, Name name, Holds holds) {
  switch (holds) {
    case Holds::kInteger:
      Integer(owner, name);
      break;
    case Holds::kCount:
      Count(owner, name);
      break;
    case Holds::kText:
      Text(owner, name);
      break;
    case Holds::kList:
      Items(owner, name);
      break;
    case Holds::kListOfIntegers:
      for (const Value& item : Items(owner, name)) AsInteger(item, name);
      break;
    case Holds::kMapOfTexts:
      for (const auto& [key, value] : Part(owner, name)) AsText(value, key);
      break;
  }
}

}  // namespace

void CheckShape(const Object& owner, std::initializer_list<MemberShape> members) {
  for (const MemberShape& member : members) {
    if (member.presence == Presence::kOptional && Find(owner, member.name) == nullptr) continue;
    CheckMember(owner, member.name, member.holds);
  }
}

int64_t Count(const Object& owner, Name name) {
  const int64_t count = Integer(owner, name);
  if (count < 0 || count > INT64_MAX / 2) Refuse("'", View(name), "' is negative, or too large.");
  return count;
}

}  // namespace gluepot::iceberg
