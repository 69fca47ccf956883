// Threads with enough stack for the deepest input that the server accepts. A std::thread gets 512 KiB on macOS.
#pragma once

#include <pthread.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

namespace gluepot::threads {

inline constexpr size_t kStackBytes = size_t{8} << 20;

// Joins when it is destroyed or assigned to.
class Thread {
 public:
  Thread() = default;
  // Throws std::system_error if there is no thread to be had.
  explicit Thread(std::function<void()> work);

  Thread(Thread&& other) noexcept : handle_(std::exchange(other.handle_, std::nullopt)) {}
  Thread& operator=(Thread&& other) noexcept;
  ~Thread() { Join(); }

  // Does nothing if there is no thread.
  void Join();

 private:
  std::optional<pthread_t> handle_;
};

}  // namespace gluepot::threads
