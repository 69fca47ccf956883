// What a request is about, read by reflection.
#pragma once

#include <string>
#include <vector>

#include "server/calls/operation_traits.h"

namespace google::protobuf {
class Descriptor;
class FieldDescriptor;
class Message;
}  // namespace google::protobuf

namespace gluepot::calls {

// As the request spells it. Each is empty where the request lacks it.
struct Subject {
  // The table, or those of a batch of tables. Names are folded.
  std::vector<std::string> Tables() const;

  std::string database;
  std::string table;
  std::string expression;
  std::vector<std::string> table_batch;
};

// A string or a list of strings in requests of one type. Every call reads some, so the fields are looked up once.
class RequestField {
 public:
  // `path` is as in "table_input.name", with the names of the .proto file. The request need not have it.
  RequestField(const google::protobuf::Descriptor& request, absl::string_view path);

  bool exists() const { return field_ != nullptr; }
  // Empty for a list.
  std::string Text(const google::protobuf::Message& request) const;
  // Empty for a string.
  std::vector<std::string> List(const google::protobuf::Message& request) const;

 private:
  const google::protobuf::FieldDescriptor* outer_ = nullptr;
  const google::protobuf::FieldDescriptor* field_ = nullptr;
};

// For a field that few calls read.
std::string TextField(const google::protobuf::Message& request, absl::string_view path);

// Where requests of one type keep their subject.
class SubjectFields {
 public:
  // `traits` is null for an operation of our own.
  SubjectFields(const google::protobuf::Descriptor& request, const Traits* traits);

  Subject Read(const google::protobuf::Message& request) const;

  bool names_database() const { return database_.exists(); }
  bool names_table() const { return table_.exists(); }

 private:
  RequestField database_;
  RequestField table_;
  RequestField table_without_input_;
  RequestField expression_;
};

}  // namespace gluepot::calls
