// What must hold with every version of RocksDB: the format that we write, and the words by which we know its faults.
#include <rocksdb/env.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "storage/engine.h"
#include "storage/salvage.h"
#include "storage/store.h"
#include "tests/support/status_matchers.h"

namespace gluepot::storage {
namespace {

namespace fs = std::filesystem;

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

// Where the parts of a table file's footer begin, counted from the file's end.
constexpr int kChecksumTypeFromEnd = 53;
constexpr int kMarkFromEnd = 52;
constexpr int kFormatFromEnd = 12;

std::string BytesBeforeEnd(const fs::path& path, int distance, int count) {
  std::string bytes(count, '\0');
  std::ifstream(path, std::ios::binary).seekg(-distance, std::ios::end).read(bytes.data(), count);
  return bytes;
}

void OverwriteBeforeEnd(const fs::path& path, int distance, const std::string& bytes) {
  std::fstream(path, std::ios::binary | std::ios::in | std::ios::out).seekp(-distance, std::ios::end) << bytes;
}

std::vector<fs::path> StoreFiles(const fs::path& folder, const std::string& extension) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& file : fs::directory_iterator(folder / "store")) {
    if (file.path().extension() == extension) files.push_back(file.path());
  }
  return files;
}

class RocksDbVersionsTest : public testing::Test {
 protected:
  // The folder gets one table file for each family.
  void SetUp() override {
    const auto store = Store::Open({.data_dir = folder_});
    ASSERT_OK(store.status());
    const View view = (*store)->Read();
    Batch batch(view);
    for (const Family family : kFamilies) batch.Put(family, "key", "value");
    ASSERT_OK(batch.Commit());
  }
  void TearDown() override { fs::remove_all(home_); }

  absl::Status Start() const { return Store::Open({.data_dir = folder_}).status(); }

  const fs::path home_ = fs::temp_directory_path() / absl::StrCat("gluepot-test-", NewId());
  const fs::path folder_ = home_ / "data";
  const fs::path salvaged_ = home_ / "salvaged";
};

TEST_F(RocksDbVersionsTest, StoresAndTheirCopiesHaveTablesThatTheOldestVersionReads) {
  {
    const auto salvage = Salvage::Begin(folder_, salvaged_);
    ASSERT_OK(salvage.status());
    for (const Family family : kFamilies) ASSERT_OK((*salvage)->target().Put(family, "key", "value"));
    ASSERT_OK((*salvage)->Finish());
  }
  for (const fs::path& folder : {folder_, salvaged_}) {
    const std::vector<fs::path> tables = StoreFiles(folder, ".sst");
    EXPECT_EQ(tables.size(), std::size(kFamilies));
    for (const fs::path& table : tables) {
      EXPECT_EQ(BytesBeforeEnd(table, kFormatFromEnd, 4), std::string("\5\0\0\0", 4));
      EXPECT_EQ(BytesBeforeEnd(table, kChecksumTypeFromEnd, 1), "\4");  // XXH3.
    }
  }
}

TEST_F(RocksDbVersionsTest, ATableOfANewerFormatIsNamedAndNotSalvaged) {
  const fs::path table = StoreFiles(folder_, ".sst").at(0);
  OverwriteBeforeEnd(table, kMarkFromEnd, std::string("\x3e\x00\x7a\x00", 4));
  OverwriteBeforeEnd(table, kFormatFromEnd, std::string(1, 99));
  for (const absl::Status& refusal : {Start(), Salvage::Begin(folder_, salvaged_).status()}) {
    EXPECT_THAT(std::string(refusal.message()), AllOf(HasSubstr(table.filename().string() + " in table format 99"),
                                                      Not(HasSubstr("damaged")), Not(HasSubstr("salvage"))));
  }
  EXPECT_FALSE(fs::exists(salvaged_));
}

TEST_F(RocksDbVersionsTest, DamageToTheNumberOfATablesFormatIsDamage) {
  const fs::path table = StoreFiles(folder_, ".sst").at(0);
  OverwriteBeforeEnd(table, kFormatFromEnd, std::string(1, 99));
  EXPECT_THAT(std::string(Start().message()), HasSubstr("it is damaged"));
  const auto salvage = Salvage::Begin(folder_, salvaged_);
  ASSERT_OK(salvage.status());
  EXPECT_THAT((*salvage)->damage(), Contains(HasSubstr("What a table file held is lost")));
}

TEST_F(RocksDbVersionsTest, SalvageReportsDamageInTheLog) {
  const fs::path crashed = home_ / "crashed";
  {
    const auto store = Store::Open({.data_dir = folder_});
    ASSERT_OK(store.status());
    const View view = (*store)->Read();
    Batch batch(view);
    batch.Put(Family::kRows, "key", "only in the log");
    ASSERT_OK(batch.Commit());
    fs::copy(folder_, crashed, fs::copy_options::recursive);
  }
  OverwriteBeforeEnd(std::ranges::max(StoreFiles(crashed, ".log")), 3, "???");
  const auto salvage = Salvage::Begin(crashed, salvaged_);
  ASSERT_OK(salvage.status());
  EXPECT_THAT((*salvage)->damage(), Contains(HasSubstr("lost with a part of the write-ahead log")));
}

TEST_F(RocksDbVersionsTest, AFailedReadIsToldFromAFailedWrite) {
  rocksdb::Env& env = *rocksdb::Env::Default();
  // A folder opens as a file does, and then fails every read, as a bad sector would.
  std::unique_ptr<rocksdb::RandomAccessFile> unreadable;
  ASSERT_TRUE(env.NewRandomAccessFile(folder_, &unreadable, {}).ok());
  char byte = 0;
  rocksdb::Slice read;
  EXPECT_TRUE(IsUnreadable(unreadable->Read(0, 1, &read, &byte)));

  const rocksdb::Status write = rocksdb::WriteStringToFile(&env, "text", folder_);
  EXPECT_TRUE(write.IsIOError());
  EXPECT_FALSE(IsUnreadable(write));
}

}  // namespace
}  // namespace gluepot::storage
