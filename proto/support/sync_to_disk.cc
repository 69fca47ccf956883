#include "proto/support/sync_to_disk.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace gluepot {

bool SyncToDisk(int descriptor) {
#ifdef F_FULLFSYNC
  // On macOS, fsync leaves the data in the drive's cache. It is still the best that some network file systems offer.
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
  if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) return false;
#endif
  return fsync(descriptor) == 0;
}

}  // namespace gluepot
