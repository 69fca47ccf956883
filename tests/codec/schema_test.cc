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

}  // namespace
}  // namespace gluepot::codec
