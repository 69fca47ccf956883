#include "server/calls/subject.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <algorithm>

#include "absl/strings/str_split.h"
#include "proto/support/fold_name.h"

namespace gluepot::calls {
namespace {

namespace pb = google::protobuf;

absl::string_view MemberNaming(const Traits* traits, std::initializer_list<Scope> scopes, absl::string_view usual) {
  const bool is_unusual =
      traits != nullptr && !traits->named_by.empty() && std::ranges::count(scopes, traits->scope) > 0;
  return is_unusual ? traits->named_by : usual;
}

}  // namespace

std::vector<std::string> Subject::Tables() const {
  std::vector<std::string> tables;
  if (!table.empty()) tables.push_back(FoldName(table));
  for (const std::string& name : table_batch) tables.push_back(FoldName(name));
  return tables;
}

RequestField::RequestField(const pb::Descriptor& request, absl::string_view path) {
  const std::pair<std::string, std::string> names = absl::StrSplit(path, '.');
  field_ = request.FindFieldByName(names.first);
  if (field_ == nullptr || names.second.empty()) return;
  outer_ = field_;
  field_ = outer_->message_type()->FindFieldByName(names.second);
}

std::string RequestField::Text(const pb::Message& request) const {
  if (field_ == nullptr || field_->is_repeated()) return "";
  const pb::Message& owner = outer_ == nullptr ? request : request.GetReflection()->GetMessage(request, outer_);
  return owner.GetReflection()->GetString(owner, field_);
}

std::vector<std::string> RequestField::List(const pb::Message& request) const {
  std::vector<std::string> texts;
  for (int i = 0; field_ != nullptr && field_->is_repeated() && i < request.GetReflection()->FieldSize(request, field_);
       ++i) {
    texts.push_back(request.GetReflection()->GetRepeatedString(request, field_, i));
  }
  return texts;
}

std::string TextField(const pb::Message& request, absl::string_view path) {
  return RequestField(*request.GetDescriptor(), path).Text(request);
}

SubjectFields::SubjectFields(const pb::Descriptor& request, const Traits* traits)
    : database_(request, MemberNaming(traits, {Scope::kDatabase, Scope::kDatabaseAndContents}, "database_name")),
      table_(request, MemberNaming(traits, {Scope::kTable}, "table_name")),
      table_without_input_(request, traits != nullptr && traits->named_by == "table_input.name" ? "name" : ""),
      expression_(request, "expression") {}

Subject SubjectFields::Read(const pb::Message& request) const {
  Subject subject{database_.Text(request), table_.Text(request), expression_.Text(request), table_.List(request)};
  if (subject.table.empty()) subject.table = table_without_input_.Text(request);
  return subject;
}

}  // namespace gluepot::calls
