#include "proto/codec/schema.h"

#include <google/protobuf/descriptor.h>
#include <gtest/gtest.h>

#include "gluepot/v1/partition.pb.h"

namespace gluepot::codec {
namespace {

TEST(SchemaTest, FindsMembersByNameAndNumber) {
  const Schema& schema = SchemaOf(*v1::Partition::descriptor());
  const Member* storage = schema.Find("StorageDescriptor");
  ASSERT_NE(storage, nullptr);
  EXPECT_EQ(schema.Find(3), storage);
  EXPECT_EQ(storage->message, &SchemaOf(*v1::StorageDescriptor::descriptor()));
  EXPECT_EQ(schema.Find("SentEmpty"), nullptr);
  EXPECT_EQ(schema.Find(kSentEmptyNumber), nullptr);
}

// SchemaOf aborts on a field that the codec cannot carry, at any depth.
TEST(SchemaTest, CarriesEveryMessageOfEveryRpc) {
  for (const char* name : {"gluepot.v1.Glue", "gluepot.v1.Admin"}) {
    const auto* service = google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(name);
    ASSERT_NE(service, nullptr) << name;
    for (int i = 0; i < service->method_count(); ++i) {
      for (const auto* type : {service->method(i)->input_type(), service->method(i)->output_type()}) {
        EXPECT_EQ(SchemaOf(*type).name, type->name());
      }
    }
  }
}

}  // namespace
}  // namespace gluepot::codec
