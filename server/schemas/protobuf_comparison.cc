#include <google/protobuf/descriptor.pb.h>

#include <map>
#include <set>

#include "server/schemas/effort.h"
#include "server/schemas/protobuf_file.h"
#include "server/schemas/verdicts.h"

namespace gluepot::schemas {
namespace {

using ProtoField = pb::FieldDescriptor;

// Types of one encoding can be read as one another.
ProtoField::Type EncodingOf(const ProtoField& field) {
  switch (field.type()) {
    case ProtoField::TYPE_INT32:
    case ProtoField::TYPE_UINT32:
    case ProtoField::TYPE_UINT64:
    case ProtoField::TYPE_BOOL:
    case ProtoField::TYPE_ENUM:
      return ProtoField::TYPE_INT64;
    case ProtoField::TYPE_SINT32:
      return ProtoField::TYPE_SINT64;
    case ProtoField::TYPE_SFIXED32:
      return ProtoField::TYPE_FIXED32;
    case ProtoField::TYPE_SFIXED64:
      return ProtoField::TYPE_FIXED64;
    case ProtoField::TYPE_STRING:
      return ProtoField::TYPE_BYTES;
    default:
      return field.type();
  }
}

bool IsImported(const pb::Descriptor& type) { return type.file()->name() != kProtoFileName; }

// A message type as a field or a method names it.
struct TypeUse {
  const pb::Descriptor& type;
  const pb::FileDescriptor& file;
  std::string spelling;  // Begins with a dot, unless it is imported and was written without one.

  // Whether `other` is this imported type with the package spelled out.
  bool IsShortFor(const TypeUse& other) const {
    return IsImported(type) && IsImported(other.type) &&
           absl::StrCat(file.package(), ".", spelling) == other.type.full_name();
  }
};

TypeUse TypeUsedBy(const ProtoField& field) {
  pb::FieldDescriptorProto written;
  field.CopyTo(&written);
  return {*field.message_type(), *field.file(), written.type_name()};
}

// The input and the output.
std::pair<TypeUse, TypeUse> TypesUsedBy(const pb::MethodDescriptor& method) {
  pb::MethodDescriptorProto written;
  method.CopyTo(&written);
  return {{*method.input_type(), *method.file(), written.input_type()},
          {*method.output_type(), *method.file(), written.output_type()}};
}

class ProtobufComparison {
 public:
  Obstacle CompareFiles(const pb::FileDescriptor& reader, const pb::FileDescriptor& writer) {
    for (int i = 0; i < writer.message_type_count(); ++i) {
      const pb::Descriptor& written = *writer.message_type(i);
      const pb::Descriptor* read = reader.pool()->FindMessageTypeByName(written.full_name());
      const Obstacle obstacle = read != nullptr ? CompareWithNested(*read, written) : ": the reader lacks this message";
      if (obstacle) return Within(written.full_name(), obstacle);
    }
    for (int i = 0; i < writer.service_count(); ++i) {
      for (int j = 0; j < writer.service(i)->method_count(); ++j) {
        const pb::MethodDescriptor& written = *writer.service(i)->method(j);
        const Obstacle obstacle = CompareMethods(reader.pool()->FindMethodByName(written.full_name()), written);
        if (obstacle) return Within(written.full_name(), obstacle);
      }
    }
    return std::nullopt;
  }

  Effort effort;

 private:
  Obstacle CompareMethods(const pb::MethodDescriptor* reader, const pb::MethodDescriptor& writer) {
    if (reader == nullptr) return ": the reader lacks this method";
    if (reader->client_streaming() != writer.client_streaming() ||
        reader->server_streaming() != writer.server_streaming()) {
      return ": one streams where the other does not";
    }
    const auto read = TypesUsedBy(*reader);
    const auto written = TypesUsedBy(writer);
    if (Obstacle obstacle = CompareUses(read.first, written.first)) return obstacle;
    return CompareUses(read.second, written.second);
  }

  Obstacle CompareUses(const TypeUse& reader, const TypeUse& writer) {
    if (reader.IsShortFor(writer) || writer.IsShortFor(reader)) return std::nullopt;
    return CompareMessages(reader.type, writer.type);
  }

  Obstacle CompareWithNested(const pb::Descriptor& reader, const pb::Descriptor& writer) {
    Obstacle obstacle = CompareMessages(reader, writer);
    for (int i = 0; !obstacle && i < writer.nested_type_count(); ++i) {
      const pb::Descriptor& written = *writer.nested_type(i);
      if (const pb::Descriptor* read = reader.FindNestedTypeByName(written.name())) {
        obstacle = Within(absl::StrCat(".", written.name()), CompareWithNested(*read, written));
      }
    }
    return obstacle;
  }

  Obstacle CompareMessages(const pb::Descriptor& reader, const pb::Descriptor& writer) {
    if ((IsImported(reader) || IsImported(writer)) && reader.full_name() != writer.full_name()) {
      return absl::StrCat(": ", Excerpt(writer.full_name()), " cannot be read as ", Excerpt(reader.full_name()));
    }
    return verdicts_.Of(reader, writer, [&] {
      effort.Spend(10 + reader.field_count());
      return effort.Descend([&] { return CompareFields(reader, writer); });
    });
  }

  Obstacle CompareFields(const pb::Descriptor& reader, const pb::Descriptor& writer) {
    // For each oneof of the reader's, a field that the writer has for it.
    std::map<const pb::OneofDescriptor*, const ProtoField*> rivals;
    for (int i = 0; i < reader.field_count(); ++i) {
      const ProtoField& read = *reader.field(i);
      const ProtoField* written = writer.FindFieldByNumber(read.number());
      Obstacle obstacle = CompareField(read, written);
      if (!obstacle && written != nullptr && read.containing_oneof() != nullptr) {
        const ProtoField* rival = rivals.try_emplace(read.containing_oneof(), written).first->second;
        if (rival != written &&
            (rival->containing_oneof() == nullptr || rival->containing_oneof() != written->containing_oneof())) {
          obstacle = absl::StrCat(": the writer may set it together with ", rival->name(),
                                  ", and the reader's oneof keeps only one");
        }
      }
      if (obstacle) return Within(absl::StrCat(".", read.name()), obstacle);
    }
    return std::nullopt;
  }

  Obstacle CompareField(const ProtoField& reader, const ProtoField* writer) {
    if (reader.is_required() && (writer == nullptr || !writer->is_required())) {
      return ": the reader requires it, and the writer does not";
    }
    if (writer == nullptr) return std::nullopt;
    if (EncodingOf(reader) != EncodingOf(*writer)) {
      return absl::StrCat(": ", writer->type_name(), " cannot be read as ", reader.type_name());
    }
    if (writer->is_packable() && !reader.is_repeated()) return ": repeated numbers cannot be read as one";
    if (reader.message_type() == nullptr) return std::nullopt;
    return CompareUses(TypeUsedBy(reader), TypeUsedBy(*writer));
  }

  Verdicts<pb::Descriptor> verdicts_;
};

}  // namespace

absl::StatusOr<Obstacle> CompareProtobuf(const pb::FileDescriptor& reader, const pb::FileDescriptor& writer) {
  ProtobufComparison comparison;
  return comparison.effort.UnlessSpent(comparison.CompareFiles(reader, writer));
}

}  // namespace gluepot::schemas
