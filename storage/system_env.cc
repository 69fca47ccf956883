#include "storage/system_env.h"

#include <rocksdb/file_system.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace gluepot::storage {
namespace {

class SystemFiles : public rocksdb::FileSystemWrapper {
 public:
  SystemFiles() : rocksdb::FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  const char* Name() const override { return "SystemFiles"; }

  rocksdb::IOStatus GetFreeSpace(const std::string& path, const rocksdb::IOOptions& /*options*/, uint64_t* free,
                                 rocksdb::IODebugContext* /*debug*/) override {
    struct statvfs disk{};
    if (statvfs(path.c_str(), &disk) != 0) return rocksdb::IOStatus::IOError(path, std::strerror(errno));
    // Some network file systems answer 0 to every question.
    if (disk.f_blocks == 0) return rocksdb::IOStatus::NotSupported(path, "it does not tell its size");
    *free = uint64_t{disk.f_frsize} * (geteuid() == 0 ? disk.f_bfree : disk.f_bavail);
    return rocksdb::IOStatus::OK();
  }
};

}  // namespace

std::shared_ptr<rocksdb::Env> NewSystemEnv() { return rocksdb::NewCompositeEnv(std::make_shared<SystemFiles>()); }

}  // namespace gluepot::storage
