#include "server/calls/page.h"

#include <google/protobuf/descriptor.h>

#include "absl/strings/str_join.h"
#include "proto/codec/wire.h"

namespace gluepot::calls {

Page::Page(const google::protobuf::Descriptor& type, absl::string_view reply) {
  for (int i = type.field_count() - 1; i >= 0; --i) {
    if (type.field(i)->is_repeated()) items_field_ = type.field(i)->number();
    if (type.field(i)->name() == "next_token") token_field_ = type.field(i)->number();
  }
  codec::WireField field;
  for (absl::string_view before = reply; codec::ConsumeField(reply, field); before = reply) {
    if (field.number == items_field_) {
      items.push_back(field.bytes);
    } else if (field.number == token_field_) {
      next_token = std::string(field.bytes);
    } else {
      rest_.append(before.data(), before.size() - reply.size());
    }
  }
}

std::string Page::Encode() const {
  std::string reply;
  for (const absl::string_view item : items) codec::AppendLengthDelimited(items_field_, item, reply);
  if (!next_token.empty()) codec::AppendLengthDelimited(token_field_, next_token, reply);
  return reply + rest_;
}

std::vector<absl::string_view> TextsIn(absl::string_view message, int field_number) {
  std::vector<absl::string_view> texts;
  for (codec::WireField field; codec::ConsumeField(message, field);) {
    if (field.number == field_number) texts.push_back(field.bytes);
  }
  return texts;
}

std::string TextIn(absl::string_view message, int field_number) {
  return absl::StrJoin(TextsIn(message, field_number), "");
}

}  // namespace gluepot::calls
