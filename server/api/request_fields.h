// The members that many requests share, read by reflection. Each is empty where a request lacks it.
#pragma once

#include <string>
#include <vector>

namespace google::protobuf {
class Descriptor;
class FieldDescriptor;
class Message;
}  // namespace google::protobuf

namespace gluepot::api {

// A top-level string field, by its name in the .proto file.
std::string TextField(const google::protobuf::Message& request, const std::string& field_name);

// The same for a field of the message in the field `outer_name`.
std::string InnerTextField(const google::protobuf::Message& request, const std::string& outer_name,
                           const std::string& field_name);

// What a request is about, as it spells it.
struct Subject {
  std::string database;
  std::string table;
  std::string expression;
};

// Where requests of one type keep their subject. Every call reads it, so the fields are looked up once.
class SubjectFields {
 public:
  explicit SubjectFields(const google::protobuf::Descriptor& request);

  Subject Read(const google::protobuf::Message& request) const;

  bool names_database() const { return !database_.empty(); }

 private:
  using Path = std::vector<const google::protobuf::FieldDescriptor*>;

  Path database_;
  Path table_;
  Path expression_;
};

// The subject's table, or those of a batch of tables. Names are folded.
std::vector<std::string> TablesOf(const Subject& subject, const google::protobuf::Message& request);

}  // namespace gluepot::api
