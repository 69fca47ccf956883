// The members that many requests share, read by reflection. Each is empty where a request lacks it.
#pragma once

#include <string>

namespace google::protobuf {
class Message;
}

namespace gluepot::api {

// A top-level string field, by its name in the .proto file.
std::string TextField(const google::protobuf::Message& request, const std::string& field_name);

// The database and table that a request is about, as it spells them.
struct Subject {
  std::string database;
  std::string table;
};

Subject SubjectOf(const google::protobuf::Message& request);

}  // namespace gluepot::api
