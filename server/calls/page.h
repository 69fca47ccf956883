// An encoded reply that is mainly one list, taken apart so that its items can be dropped or reordered.
#pragma once

#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace google::protobuf {
class Descriptor;
}

namespace gluepot::calls {

class Page {
 public:
  // The list is the first of `type`. `reply` must outlive the page.
  Page(const google::protobuf::Descriptor& type, absl::string_view reply);

  std::string Encode() const;

  std::vector<absl::string_view> items;
  std::string next_token;

 private:
  int items_field_ = 0;
  int token_field_ = 0;
  std::string rest_;
};

// The values of a string field in an encoded message.
std::vector<absl::string_view> TextsIn(absl::string_view message, int field_number);
// The same for a field that has at most one.
std::string TextIn(absl::string_view message, int field_number);

}  // namespace gluepot::calls
