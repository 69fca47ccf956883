#include "server/files/directory_store.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "server/files/data_files.h"
#include "tests/support/status_matchers.h"

namespace gluepot::files {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using tests::IsRefused;

class DirectoryStoreTest : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(root_ / "b/t");
    Write("../root-sibling/secret");
    auto store = OpenDirectoryStore(root_);
    ASSERT_OK(store);
    store_ = *std::move(store);
  }
  void TearDown() override { fs::remove_all(root_.parent_path()); }

  void Write(const std::string& name) const {
    fs::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << "0123456789";
  }

  absl::Status Walk(const std::string& folder) const {
    return store_->Walk(folder, "", [](const Object&) { return true; });
  }

  std::vector<std::string> Names(const std::string& folder, const std::string& after = "", size_t limit = 99) const {
    std::vector<std::string> names;
    EXPECT_OK(store_->Walk(folder, after, [&](const Object& object) {
      names.push_back(object.name);
      return names.size() < limit;
    }));
    return names;
  }

  const fs::path root_ = fs::path(testing::TempDir()) / ("gluepot-store-" + std::to_string(getpid())) / "root";
  std::unique_ptr<ObjectStore> store_;
};

TEST_F(DirectoryStoreTest, PutOnlyCreatesAndStaysInside) {
  ASSERT_OK(store_->Put("s3://b/new/deep/f", "first"));
  EXPECT_TRUE(absl::IsAlreadyExists(store_->Put("s3://b/new/deep/f", "other")));
  EXPECT_EQ(store_->Read("s3://b/new/deep/f", 0, 5).value(), "first");
  EXPECT_EQ(std::distance(fs::directory_iterator(root_ / "b/new/deep"), {}), 1);
  EXPECT_TRUE(absl::IsNotFound(store_->Put("s3://absent/f", "")));

  const fs::path outside = root_.parent_path() / "root-sibling";
  fs::create_symlink(outside, root_ / "b/out");
  fs::create_symlink(outside / "made", root_ / "b/dangling");
  for (const std::string& file :
       {std::string("s3://b/../../root-sibling/made"), std::string("s3://../root-sibling/made"),
        std::string("s3://b/out/made"), std::string("s3://b/dangling"), std::string("s3://b/new"),
        "file://" + (outside / "made").native()}) {
    EXPECT_FALSE(store_->Put(file, "x").ok()) << file;
  }
  EXPECT_FALSE(fs::exists(outside / "made"));
}

TEST_F(DirectoryStoreTest, ListsInByteOrderAndResumesAnywhere) {
  for (const char* name : {"us/x", "us-east/x", "us.txt", "us0", "us/y/z", "é/ü"}) Write(std::string("b/t/") + name);
  const std::vector<std::string> all = Names("s3://b/t");
  EXPECT_THAT(all,
              ElementsAre("us-east/", "us-east/x", "us.txt", "us/", "us/x", "us/y/", "us/y/z", "us0", "é/", "é/ü"));
  EXPECT_EQ(Names("s3a://b/t/"), all);
  std::vector<std::string> starts = all;
  starts.insert(starts.end(), {"a", "us", "us-", "us/y", "us/zz", "\xff\xff"});
  for (const std::string& after : starts) {
    EXPECT_EQ(Names("s3://b/t", after), std::vector(std::ranges::upper_bound(all, after), all.end())) << after;
  }
  EXPECT_THAT(Names("s3://b/t", "us/", 3), ElementsAre("us/x", "us/y/", "us/y/z"));
}

TEST_F(DirectoryStoreTest, AMissingFolderIsEmptyButAMissingBucketIsAnError) {
  Write("b/file");
  EXPECT_THAT(Names("s3://b/gone/deeper"), IsEmpty());
  EXPECT_THAT(Names("s3://b/file/"), IsEmpty());
  EXPECT_THAT(Walk("s3://gone/t"), IsRefused(kInvalidInput, HasSubstr("there is no bucket gone")));
  EXPECT_THAT(store_->Exists("s3://gone/t"), IsRefused(kInvalidInput, HasSubstr("there is no bucket gone")));
  EXPECT_TRUE(store_->Exists("s3://b/t/").value());
  EXPECT_TRUE(store_->Exists("s3://b/file").value());
  EXPECT_FALSE(store_->Exists("s3://b/file/deeper").value());
  EXPECT_FALSE(store_->Exists("s3://b/gone/").value());
}

TEST_F(DirectoryStoreTest, AListingThatIsStoppedFails) {
  Write("b/t/_hidden/f");
  bool is_stopped = false;
  const auto check = [&] { return is_stopped; };
  const auto stop = [&](const Object&) { return is_stopped = true; };
  EXPECT_TRUE(absl::IsCancelled(store_->StoppedBy(check)->Walk("s3://b/t", "", stop)));
}

TEST_F(DirectoryStoreTest, ReadsExactlyTheRange) {
  Write("b/f");
  ASSERT_EQ(mkfifo((root_ / "b/pipe").c_str(), 0600), 0);
  EXPECT_EQ(store_->Read("s3://b/f", 6, 4).value(), "6789");
  EXPECT_THAT(store_->Read("s3://b/f", 6, 5), IsRefused(kInvalidInput, HasSubstr("shorter")));
  EXPECT_THAT(store_->Read("s3://b/f", 0, int64_t{1} << 60), IsRefused(kInvalidInput, HasSubstr("shorter")));
  for (const char* file : {"s3://b/pipe", "s3://b/t", "s3://b/gone"}) {
    EXPECT_THAT(store_->Read(file, 0, 1), IsRefused(kInvalidInput, HasSubstr(file)));
  }
}

TEST_F(DirectoryStoreTest, ReachesNothingOutside) {
  const std::string outside = root_.native() + "-sibling";
  fs::create_symlink(outside, root_ / "b/t/out");
  fs::create_symlink(outside, root_ / "linked");
  const std::vector<std::string> folders = {"s3://b/../../root-sibling",
                                            "s3://../root-sibling",
                                            "s3://b/t/out",
                                            "s3://linked",
                                            "file://" + outside,
                                            "file://" + root_.native() + "/../root-sibling"};
  const auto refused = IsRefused(kInvalidInput, testing::AnyOf(HasSubstr("'..'"), HasSubstr("leads out")));
  for (const std::string& folder : folders) {
    EXPECT_THAT(Walk(folder), refused);
    EXPECT_THAT(store_->Exists(folder), refused);
    EXPECT_THAT(store_->Read(folder + "/secret", 0, 1), refused);
  }
  EXPECT_THAT(Walk("s3://b/t"), IsRefused(kInvalidInput, HasSubstr("'s3://b/t/out': it leads out")));
  EXPECT_THAT(store_->PathForReaders("file://" + outside + "/secret"), refused);
}

TEST_F(DirectoryStoreTest, FollowsLinksAndFileLocationsInside) {
  Write("other/x");
  fs::create_symlink("../../other", root_ / "b/t/folder");
  fs::create_symlink(root_ / "other/x", root_ / "b/t/file");
  EXPECT_THAT(Names("s3://b/t"), ElementsAre("file", "folder/", "folder/x"));
  EXPECT_THAT(Names("file://" + root_.native() + "/other"), ElementsAre("x"));
  EXPECT_EQ(store_->Read("s3://b/t/folder/x", 0, 2).value(), "01");
}

TEST_F(DirectoryStoreTest, NamesALinkThatLeadsRoundOrNowhere) {
  for (const char* target : {".", "..", "link", "gone"}) {
    fs::create_symlink(target, root_ / "b/t/link");
    EXPECT_THAT(Walk("s3://b/t"), IsRefused(kInvalidInput, HasSubstr("s3://b/t/link"))) << target;
    fs::remove(root_ / "b/t/link");
  }
  fs::create_symlink("unmounted", root_ / "b/link");
  EXPECT_THAT(store_->Exists("s3://b/link/dt=1/"), IsRefused(kInvalidInput, HasSubstr("leads nowhere")));
}

TEST_F(DirectoryStoreTest, OdditiesUnderHiddenNamesFailNoListing) {
  Write("b/t/data");
  fs::create_directory(root_ / "b/t/_tmp");
  fs::create_symlink("gone", root_ / "b/t/.#lock");
  fs::create_symlink("..", root_ / "b/t/_tmp/loop");
  fs::create_symlink(root_.native() + "-sibling", root_ / "b/t/_tmp/out");
  ASSERT_EQ(mkfifo((root_ / "b/t/_tmp/pipe").c_str(), 0600), 0);
  EXPECT_THAT(Names("s3://b/t"), ElementsAre(".#lock", "_tmp/", "_tmp/loop/", "_tmp/out", "_tmp/pipe", "data"));
  std::vector<int64_t> sizes;
  const auto note_size = [&](const Object& file) {
    sizes.push_back(file.size);
    return true;
  };
  ASSERT_TRUE(WalkDataFiles(*store_, "s3://b/t", "", Availability::kOnline, note_size).ok());
  EXPECT_THAT(sizes, ElementsAre(10));
  EXPECT_THAT(Walk("s3://b/t/_tmp"), IsRefused(kInvalidInput, HasSubstr("_tmp")));
}

// A disk that tells cases apart has no such folder, and one that does not, as on a Mac, is refused.
TEST_F(DirectoryStoreTest, NeverFindsAKeyInAnotherCase) {
  Write("b/t/x");
  if (!fs::exists(root_ / "b/T")) {
    EXPECT_THAT(Names("s3://b/T"), IsEmpty());
    return;
  }
  EXPECT_THAT(Walk("s3://b/T").message(), HasSubstr("'T' is spelled 't' on the disk"));
  EXPECT_THAT(store_->Read("s3://b/t/X", 0, 1).status().message(), HasSubstr("'X' is spelled 'x' on the disk"));
  EXPECT_THAT(store_->Put("s3://b/T/y", "").message(), HasSubstr("'T' is spelled 't' on the disk"));
  EXPECT_THAT(Names("s3://b/t"), ElementsAre("x"));
}

}  // namespace
}  // namespace gluepot::files
