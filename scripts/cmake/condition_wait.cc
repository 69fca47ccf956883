// This is the one function for which the programs would need the libstdc++ of GCC 12. With a copy of their own, they
// run on systems that have GCC 11's, such as Amazon Linux 2023 and RHEL 9.

#include <pthread.h>

#include <condition_variable>
#include <mutex>

void std::condition_variable::wait(std::unique_lock<std::mutex>& lock) {
  pthread_cond_wait(native_handle(), lock.mutex()->native_handle());
}
