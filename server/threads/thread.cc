#include "server/threads/thread.h"

#include <memory>
#include <system_error>

namespace gluepot::threads {
namespace {

void* RunAndDelete(void* work) {
  const std::unique_ptr<std::function<void()>> owned(static_cast<std::function<void()>*>(work));
  (*owned)();
  return nullptr;
}

}  // namespace

Thread::Thread(std::function<void()> work) {
  auto* handed_over = new std::function<void()>(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_t handle{};
  int error = pthread_attr_setstacksize(&attributes, kStackBytes);
  if (error == 0) error = pthread_create(&handle, &attributes, RunAndDelete, handed_over);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    delete handed_over;
    throw std::system_error(error, std::generic_category());
  }
  handle_ = handle;
}

Thread& Thread::operator=(Thread&& other) noexcept {
  Join();
  handle_ = std::exchange(other.handle_, std::nullopt);
  return *this;
}

void Thread::Join() {
  if (handle_) pthread_join(*handle_, nullptr);
  handle_.reset();
}

}  // namespace gluepot::threads
