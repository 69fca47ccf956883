// The JSON codec and validation. The first byte picks a request or a response; the rest is tried as its JSON, as
// HTTP delivers it, and as its wire format, as gRPC does.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "proto/codec/json.h"
#include "server/catalog/encoding.h"
#include "server/validation/validation.h"
#include "tests/fuzz/require.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace gluepot::fuzz {
namespace {

namespace pb = google::protobuf;

const pb::Descriptor& PickType(const uint8_t* data) {
  static const auto types = [] {
    std::vector<const pb::Descriptor*> list;
    for (const char* name : {"gluepot.v1.Glue", "gluepot.v1.Admin"}) {
      const pb::ServiceDescriptor& service = *pb::DescriptorPool::generated_pool()->FindServiceByName(name);
      for (int i = 0; i < service.method_count(); ++i) {
        list.insert(list.end(), {service.method(i)->input_type(), service.method(i)->output_type()});
      }
    }
    return list;
  }();
  return *types[(data[0] * 256 + data[1]) % types.size()];
}

// Null if Protobuf refuses `wire`.
std::unique_ptr<pb::Message> ParseWire(const pb::Descriptor& type, absl::string_view wire) {
#if GOOGLE_PROTOBUF_VERSION < 4022000
  const pb::LogSilencer quiet;
#endif
  std::unique_ptr<pb::Message> message(pb::MessageFactory::generated_factory()->GetPrototype(&type)->New());
  return message->ParseFromArray(wire.data(), static_cast<int>(wire.size())) ? std::move(message) : nullptr;
}

// What a client would read back if `message` were stored. Absent if validation refuses it.
std::optional<std::string> StoredAsJson(pb::Message& message, absl::string_view wire) {
  const absl::Status status = validation::Validate(message, wire);
  REQUIRE(validation::Validate(message, catalog::Serialize(message)) == status);  // However the message was encoded.
  if (!status.ok()) {
    RequireRefusal(status);
    return std::nullopt;
  }
  std::string json;
  REQUIRE(codec::AppendWireAsJson(*message.GetDescriptor(), catalog::Serialize(message), json).ok());
  return json;
}

// A time of -0 is written as an integer, and so is read as 0.
std::string WithoutMinusZero(absl::string_view json) { return absl::StrReplaceAll(json, {{":-0", ":0"}}); }

void CheckRoundTrip(pb::Message& message, absl::string_view sent) {
  const std::optional<std::string> json = StoredAsJson(message, sent);
  if (!json) return;
  const absl::StatusOr<std::string> wire = codec::JsonToWire(*message.GetDescriptor(), *json);
  REQUIRE(wire.ok());
  const std::unique_ptr<pb::Message> copy = ParseWire(*message.GetDescriptor(), *wire);
  REQUIRE(copy != nullptr);
  const std::optional<std::string> again = StoredAsJson(*copy, *wire);
  REQUIRE(again && WithoutMinusZero(*again) == WithoutMinusZero(*json));
}

void CheckAsJson(const pb::Descriptor& type, absl::string_view json) {
  const absl::StatusOr<std::string> wire = codec::JsonToWire(type, json);
  if (!wire.ok()) return RequireRefusal(wire.status());
  const std::unique_ptr<pb::Message> message = ParseWire(type, *wire);
  REQUIRE(message != nullptr);
  CheckRoundTrip(*message, *wire);
}

void CheckAsWire(const pb::Descriptor& type, absl::string_view wire) {
  std::string json = "kept";
  REQUIRE(codec::AppendWireAsJson(type, wire, json).ok() ? json.starts_with("kept{") : json == "kept");
  if (const std::unique_ptr<pb::Message> message = ParseWire(type, wire)) CheckRoundTrip(*message, wire);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 2) return 0;
  const absl::string_view body(reinterpret_cast<const char*>(data) + 2, size - 2);
  CheckAsJson(PickType(data), body);
  CheckAsWire(PickType(data), body);
  return 0;
}

// Now and then turns wire into JSON, whose members' names are far harder to hit on than their numbers.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  if (size > 1 && seed % 16 == 0) {
    char* body = reinterpret_cast<char*>(data) + 2;
    std::string json;
    if (codec::AppendWireAsJson(PickType(data), {body, size - 2}, json).ok() && json.size() + 1 < max_size) {
      return 2 + json.copy(body, json.size());
    }
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

}  // namespace gluepot::fuzz
