#include "server/glue/connections/connection_type_description.h"

#include <google/protobuf/descriptor.h>

namespace gluepot::glue {
namespace {

v1::DescribedProperty DescribeProperty(const v1::ConnectorProperty& given) {
  v1::DescribedProperty property;
  property.set_name(given.name());
  property.set_description("");
  property.set_required(given.required());
  property.add_property_types(given.property_type());
  if (given.has_default_value()) property.set_default_value(given.default_value());
  if (given.has_key_override()) property.set_key_override(given.key_override());
  if (given.has_property_location()) property.set_property_location(given.property_location());
  for (const std::string& value : given.allowed_values()) property.add_allowed_values()->set_value(value);
  return property;
}

void DescribeByName(const google::protobuf::Message& part,
                    google::protobuf::Map<std::string, v1::DescribedProperty>& described) {
  for (const v1::ConnectorProperty* property : ConnectorPropertiesIn(part)) {
    described[property->name()] = DescribeProperty(*property);
  }
}

v1::AuthConfiguration DescribeAuthentication(const v1::ConnectorAuthenticationConfiguration& given) {
  v1::ConnectorProperty choice;
  choice.set_name("AuthenticationType");
  choice.set_required(true);
  choice.set_property_type("USER_INPUT");
  *choice.mutable_allowed_values() = given.authentication_types();
  v1::AuthConfiguration described;
  *described.mutable_authentication_type() = DescribeProperty(choice);
  DescribeByName(given.oauth2_properties(), *described.mutable_oauth2_properties());
  DescribeByName(given.basic_authentication_properties(), *described.mutable_basic_authentication_properties());
  DescribeByName(given.custom_authentication_properties(), *described.mutable_custom_authentication_properties());
  return described;
}

v1::ConnectorCapabilities CapabilitiesOf(const v1::RegisteredConnectionType& type) {
  v1::ConnectorCapabilities capabilities;
  *capabilities.mutable_supported_authentication_types() =
      type.connector_authentication_configuration().authentication_types();
  capabilities.add_supported_data_operations("READ");
  capabilities.add_supported_compute_environments("SPARK");
  return capabilities;
}

}  // namespace

v1::DescribeConnectionTypeResponse DescribeRegisteredType(const v1::RegisteredConnectionType& type) {
  v1::DescribeConnectionTypeResponse described;
  described.set_connection_type(type.connection_type());
  if (type.has_description()) described.set_description(type.description());
  *described.mutable_capabilities() = CapabilitiesOf(type);
  auto& properties = *described.mutable_connection_properties();
  for (const v1::ConnectorProperty& property : type.connection_properties().additional_request_parameters()) {
    properties[property.name()] = DescribeProperty(property);
  }
  if (type.connection_properties().has_url()) properties["URL"] = DescribeProperty(type.connection_properties().url());
  *described.mutable_authentication_configuration() =
      DescribeAuthentication(type.connector_authentication_configuration());
  *described.mutable_rest_configuration() = type.rest_configuration();
  return described;
}

v1::ConnectionTypeBrief BriefOfRegisteredType(const v1::RegisteredConnectionType& type) {
  v1::ConnectionTypeBrief brief;
  brief.set_connection_type(type.connection_type());
  if (type.has_description()) brief.set_description(type.description());
  *brief.mutable_capabilities() = CapabilitiesOf(type);
  return brief;
}

std::vector<const v1::ConnectorProperty*> ConnectorPropertiesIn(const google::protobuf::Message& part) {
  std::vector<const v1::ConnectorProperty*> properties;
  std::vector<const google::protobuf::Message*> found = {&part};
  for (size_t next = 0; next < found.size(); ++next) {
    const google::protobuf::Message& message = *found[next];
    if (message.GetDescriptor() == v1::ConnectorProperty::descriptor()) {
      properties.push_back(static_cast<const v1::ConnectorProperty*>(&message));
    }
    const google::protobuf::Reflection& reflection = *message.GetReflection();
    std::vector<const google::protobuf::FieldDescriptor*> members;
    reflection.ListFields(message, &members);
    for (const google::protobuf::FieldDescriptor* member : members) {
      if (member->message_type() == nullptr) continue;
      if (!member->is_repeated()) found.push_back(&reflection.GetMessage(message, member));
      for (int i = 0; member->is_repeated() && i < reflection.FieldSize(message, member); ++i) {
        found.push_back(&reflection.GetRepeatedMessage(message, member, i));
      }
    }
  }
  return properties;
}

}  // namespace gluepot::glue
