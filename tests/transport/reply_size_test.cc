// Large listings and batches reach a gRPC client that takes no reply over 4 MiB.
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gluepot/v1/database.pb.h"
#include "gluepot/v1/function.pb.h"
#include "gluepot/v1/partition.pb.h"
#include "gluepot/v1/table_search.pb.h"
#include "gluepot/v1/table_version.pb.h"
#include "tests/support/status_matchers.h"
#include "tests/transport/grpc_fixture.h"

namespace gluepot::tests {
namespace {

constexpr char kTable[] = R"("DatabaseName":"db","TableName":"t")";

std::string WideStorage() {
  const auto column = [](int i) { return absl::StrFormat(R"({"Name":"column_%04d","Type":"string"})", i); };
  return absl::StrCat(R"("StorageDescriptor":{"Columns":)", JsonArray(2000, column), "}");
}

std::string HalfMegabyte() { return absl::StrCat(R"("Parameters":{"k":")", std::string(500'000, 'x'), "\"}"); }

// The values that take the most room in a reply: as many as a batch update takes, and together as long as Glue allows.
std::string LongestValues(int number) {
  return JsonArray(100, [&](int) { return absl::StrFormat("\"%09d\"", number); });
}

class ReplySizeTest : public GrpcFixture {
 protected:
  void SetUp() override {
    Start();
    ASSERT_OK(catalog_.CreateTable("t", {"k:string"}));
  }

  template <class Response>
  Response Ask(absl::string_view operation, absl::string_view members) const {
    const absl::StatusOr<std::string> reply = Call(operation, absl::StrCat("{", members, "}"));
    Response response;
    EXPECT_TRUE(reply.ok() && response.ParseFromString(*reply)) << operation << ": " << reply.status();
    return response;
  }

  template <class Response>
  int CountListed(absl::string_view operation, absl::string_view members, int (Response::*size)() const) const {
    int count = 0;
    std::string token;
    do {
      const auto page = Ask<Response>(operation, absl::StrCat(members, R"(,"NextToken":")", token, "\""));
      count += (page.*size)();
      token = page.next_token();
    } while (!token.empty());
    return count;
  }

  void MakeKeysMany() {
    Values keys;
    keys.reserve(100);
    for (int i = 0; i < 100; ++i) keys.push_back(absl::StrCat("k", i, ":string"));
    ASSERT_OK(catalog_.ChangeKeys("t", keys));
  }
};

TEST_F(ReplySizeTest, TheClientDoesRefuseMore) {
  const std::string value(500'000, 'x');
  std::string parameters = R"("k":"")";
  for (int i = 0; i < 9; ++i) absl::StrAppend(&parameters, ",\"", i, "\":\"", value, "\"");
  ASSERT_OK(catalog_.Call("CreateDatabase", R"({"DatabaseInput":{"Name":"large","Parameters":{)" + parameters + "}}}"));
  EXPECT_THAT(Call("GetDatabase", R"({"Name":"large"})").status().ToString(), testing::HasSubstr("4194304"));
}

TEST_F(ReplySizeTest, AThousandPartitionsOfTwoThousandColumns) {
  const std::string storage = WideStorage();
  for (int batch = 0; batch < 10; ++batch) {
    const auto input = [&](int i) { return absl::StrCat(R"({"Values":[")", batch * 100 + i, "\"],", storage, "}"); };
    ASSERT_OK(Call("BatchCreatePartition",
                   absl::StrCat("{", kTable, ",\"PartitionInputList\":", JsonArray(100, input), "}")));
  }
  EXPECT_EQ(CountListed("GetPartitions", kTable, &v1::GetPartitionsResponse::partitions_size), 1000);

  Values wanted;
  wanted.reserve(1000);
  for (int i = 0; i < 1000; ++i) wanted.push_back(absl::StrCat(i));
  std::multiset<std::string> missing(wanted.begin(), wanted.end());
  while (!wanted.empty()) {
    const auto key = [&](int i) { return absl::StrCat(R"({"Values":[")", wanted[i], "\"]}"); };
    const auto reply = Ask<v1::BatchGetPartitionResponse>(
        "BatchGetPartition",
        absl::StrCat(kTable, ",\"PartitionsToGet\":", JsonArray(static_cast<int>(wanted.size()), key)));
    ASSERT_GT(reply.partitions_size(), 0);
    for (const v1::Partition& partition : reply.partitions()) {
      ASSERT_EQ(partition.storage_descriptor().columns_size(), 2000);
      ASSERT_EQ(missing.erase(partition.values(0)), 1);
    }
    wanted.clear();
    for (const v1::PartitionValueList& left : reply.unprocessed_keys()) wanted.push_back(left.values(0));
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

TEST_F(ReplySizeTest, UnprocessedKeysCountTowardsTheSize) {
  MakeKeysMany();
  // Six of these rows fill a page almost to the byte.
  const std::string parameters =
      absl::StrCat(R"("Parameters":{"k":")", std::string(512'000, 'x'), R"(","l":")", std::string(10'000, 'x'), "\"}");
  const auto input = [&](int i) { return absl::StrCat("{\"Values\":", LongestValues(i), ",", parameters, "}"); };
  ASSERT_OK(catalog_.CallOn("t", "BatchCreatePartition", "\"PartitionInputList\":" + JsonArray(10, input)));
  const auto key = [](int i) { return absl::StrCat("{\"Values\":", LongestValues(i), "}"); };
  const auto reply = Ask<v1::BatchGetPartitionResponse>(
      "BatchGetPartition", absl::StrCat(kTable, ",\"PartitionsToGet\":", JsonArray(1000, key)));
  EXPECT_GT(reply.partitions_size(), 0);
  EXPECT_EQ(reply.partitions_size() + reply.unprocessed_keys_size(), 1000);
}

TEST_F(ReplySizeTest, EveryOtherListing) {
  const std::string large = HalfMegabyte();
  const auto uri = [](int) { return absl::StrCat(R"({"Uri":")", std::string(1000, 'x'), "\"}"); };
  const std::string uris = JsonArray(500, uri);
  for (int i = 0; i < 12; ++i) {
    ASSERT_OK(catalog_.Call("CreateDatabase", absl::StrFormat(R"({"DatabaseInput":{"Name":"d%d",%s}})", i, large)));
    constexpr char kDefinition[] = R"({"DatabaseName":"db","TableInput":{"Name":"t%s",%s}})";
    ASSERT_OK(catalog_.Call("CreateTable", absl::StrFormat(kDefinition, absl::StrCat(i), large)));
    ASSERT_OK(catalog_.Call("UpdateTable", absl::StrFormat(kDefinition, "", large)));
    constexpr char kFunction[] = R"({"DatabaseName":"db","FunctionInput":{"FunctionName":"f%d","ResourceUris":%s}})";
    ASSERT_OK(catalog_.Call("CreateUserDefinedFunction", absl::StrFormat(kFunction, i, uris)));
  }
  constexpr char kFullPage[] = R"("MaxResults":100)";
  EXPECT_EQ(CountListed("GetDatabases", kFullPage, &v1::GetDatabasesResponse::database_list_size), 13);
  EXPECT_EQ(CountListed("GetTables", R"("DatabaseName":"db")", &v1::GetTablesResponse::table_list_size), 13);
  EXPECT_EQ(CountListed("SearchTables", kFullPage, &v1::SearchTablesResponse::table_list_size), 13);
  EXPECT_EQ(CountListed("GetTableVersions", kTable, &v1::GetTableVersionsResponse::table_versions_size), 13);
  EXPECT_EQ(CountListed("GetUserDefinedFunctions", R"("Pattern":".*")",
                        &v1::GetUserDefinedFunctionsResponse::user_defined_functions_size),
            12);
}

TEST_F(ReplySizeTest, BatchesInWhichEveryItemFails) {
  MakeKeysMany();
  const std::string storage = WideStorage();
  const auto input = [&](int i) { return absl::StrCat("{\"Values\":", LongestValues(i), ",", storage, "}"); };
  const std::string create = absl::StrCat(kTable, ",\"PartitionInputList\":", JsonArray(100, input));
  EXPECT_EQ(Ask<v1::BatchCreatePartitionResponse>("BatchCreatePartition", create).errors_size(), 0);
  EXPECT_EQ(Ask<v1::BatchCreatePartitionResponse>("BatchCreatePartition", create).errors_size(), 100);

  const auto entry = [&](int i) {
    return absl::StrCat("{\"PartitionValueList\":", LongestValues(100 + i), ",\"PartitionInput\":", input(100 + i),
                        "}");
  };
  const std::string update = absl::StrCat(kTable, ",\"Entries\":", JsonArray(100, entry));
  EXPECT_EQ(Ask<v1::BatchUpdatePartitionResponse>("BatchUpdatePartition", update).errors_size(), 100);

  const auto key = [](int i) { return absl::StrCat("{\"Values\":", LongestValues(100 + i), "}"); };
  const std::string remove = absl::StrCat(kTable, ",\"PartitionsToDelete\":", JsonArray(25, key));
  EXPECT_EQ(Ask<v1::BatchDeletePartitionResponse>("BatchDeletePartition", remove).errors_size(), 25);
}

}  // namespace
}  // namespace gluepot::tests
