#include "server/api/request_fields.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "server/catalog/names.h"

namespace gluepot::api {
namespace {

namespace pb = google::protobuf;

using Path = std::vector<const pb::FieldDescriptor*>;

// The fields of the first of `choices`, such as "table_input.name", that `request` has.
Path FindPath(const pb::Descriptor& request, std::initializer_list<absl::string_view> choices) {
  for (const absl::string_view choice : choices) {
    const std::pair<std::string, std::string> names = absl::StrSplit(choice, '.');
    const pb::FieldDescriptor* field = request.FindFieldByName(names.first);
    if (field == nullptr) continue;
    return names.second.empty() ? Path{field} : Path{field, field->message_type()->FindFieldByName(names.second)};
  }
  return {};
}

std::string ReadPath(const pb::Message& request, const Path& path) {
  if (path.empty()) return "";
  const pb::Message& owner = path.size() == 1 ? request : request.GetReflection()->GetMessage(request, path.front());
  return owner.GetReflection()->GetString(owner, path.back());
}

}  // namespace

std::string TextField(const pb::Message& request, const std::string& field_name) {
  const pb::FieldDescriptor* field = request.GetDescriptor()->FindFieldByName(field_name);
  return field == nullptr ? "" : request.GetReflection()->GetString(request, field);
}

std::string InnerTextField(const pb::Message& request, const std::string& outer_name, const std::string& field_name) {
  const pb::FieldDescriptor* outer = request.GetDescriptor()->FindFieldByName(outer_name);
  return outer == nullptr ? "" : TextField(request.GetReflection()->GetMessage(request, outer), field_name);
}

// A plain Name belongs to whatever the operation is named after.
SubjectFields::SubjectFields(const pb::Descriptor& request)
    : database_(absl::EndsWith(request.name(), "DatabaseRequest") ? FindPath(request, {"name", "database_input.name"})
                                                                  : FindPath(request, {"database_name"})),
      table_(absl::EndsWith(request.name(), "TableRequest")
                 ? FindPath(request, {"table_name", "table_input.name", "name"})
                 : FindPath(request, {"table_name"})),
      expression_(FindPath(request, {"expression"})) {}

Subject SubjectFields::Read(const pb::Message& request) const {
  return {ReadPath(request, database_), ReadPath(request, table_), ReadPath(request, expression_)};
}

std::vector<std::string> TablesOf(const Subject& subject, const pb::Message& request) {
  std::vector<std::string> tables;
  if (!subject.table.empty()) tables.push_back(catalog::FoldName(subject.table));
  if (const pb::FieldDescriptor* batch = request.GetDescriptor()->FindFieldByName("tables_to_delete")) {
    for (int i = 0; i < request.GetReflection()->FieldSize(request, batch); ++i) {
      tables.push_back(catalog::FoldName(request.GetReflection()->GetRepeatedString(request, batch, i)));
    }
  }
  return tables;
}

}  // namespace gluepot::api
