#include "server/schemas/effort.h"
#include "server/schemas/protobuf_file.h"

namespace gluepot::schemas {
namespace {

std::vector<Column> ProtobufMembers(const pb::Descriptor& message, Effort& effort);

absl::string_view NameOfScalar(const pb::FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case pb::FieldDescriptor::CPPTYPE_INT32:
      return "int";
    case pb::FieldDescriptor::CPPTYPE_INT64:
    case pb::FieldDescriptor::CPPTYPE_UINT32:
    case pb::FieldDescriptor::CPPTYPE_UINT64:
      return "bigint";
    case pb::FieldDescriptor::CPPTYPE_DOUBLE:
      return "double";
    case pb::FieldDescriptor::CPPTYPE_FLOAT:
      return "float";
    case pb::FieldDescriptor::CPPTYPE_BOOL:
      return "boolean";
    default:
      return field.type() == pb::FieldDescriptor::TYPE_BYTES ? "binary" : "string";
  }
}

types::ColumnType HiveTypeOfItem(const pb::FieldDescriptor& field, Effort& effort) {
  if (field.cpp_type() != pb::FieldDescriptor::CPPTYPE_MESSAGE) return types::Primitive(NameOfScalar(field));
  const pb::Descriptor& message = *field.message_type();
  if (message.full_name() == "google.protobuf.Timestamp") return types::Primitive("timestamp");
  if (message.field_count() == 0) return types::Primitive("binary");  // Empty, or imported.
  std::vector<Column> members = effort.Descend([&] { return ProtobufMembers(message, effort); });
  if (field.is_map() && members.size() == 2)
    return effort.Counted(types::MapOf(std::move(members[0].type), std::move(members[1].type)));
  return effort.Counted(types::StructOf(std::move(members)));
}

std::vector<Column> ProtobufMembers(const pb::Descriptor& message, Effort& effort) {
  std::vector<Column> members;
  for (int i = 0; i < message.field_count() && effort.Spend(1); ++i) {
    const pb::FieldDescriptor& field = *message.field(i);
    types::ColumnType type = HiveTypeOfItem(field, effort);
    if (field.is_repeated() && !field.is_map()) type = effort.Counted(types::ArrayOf(std::move(type)));
    members.push_back({std::string(field.name()), std::move(type)});
  }
  return members;
}

}  // namespace

absl::StatusOr<std::vector<Column>> ColumnsOfProtobuf(const pb::FileDescriptor& file) {
  if (file.message_type_count() == 0) return absl::InvalidArgumentError("it has no message");
  Effort effort;
  return effort.UnlessSpent(ProtobufMembers(*file.message_type(0), effort));
}

}  // namespace gluepot::schemas
