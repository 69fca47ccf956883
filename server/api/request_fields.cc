#include "server/api/request_fields.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

namespace gluepot::api {
namespace {

namespace pb = google::protobuf;

// The Name of the request or, failing that, of its member `input_name`.
std::string OwnName(const pb::Message& request, const std::string& input_name) {
  std::string name = TextField(request, "name");
  const pb::FieldDescriptor* input = request.GetDescriptor()->FindFieldByName(input_name);
  if (!name.empty() || input == nullptr) return name;
  return TextField(request.GetReflection()->GetMessage(request, input), "name");
}

}  // namespace

std::string TextField(const pb::Message& request, const std::string& field_name) {
  const pb::FieldDescriptor* field = request.GetDescriptor()->FindFieldByName(field_name);
  return field == nullptr ? "" : request.GetReflection()->GetString(request, field);
}

Subject SubjectOf(const pb::Message& request) {
  Subject subject{.database = TextField(request, "database_name"), .table = TextField(request, "table_name")};
  if (subject.database.empty()) {
    subject.database = OwnName(request, "database_input");
  } else if (subject.table.empty()) {
    subject.table = OwnName(request, "table_input");
  }
  return subject;
}

}  // namespace gluepot::api
