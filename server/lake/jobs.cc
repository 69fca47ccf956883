#include "server/lake/jobs.h"

namespace gluepot::lake {

Jobs::~Jobs() {
  for (auto& [id, job] : jobs_) job.thread.request_stop();
  for (auto& [id, job] : jobs_) job.thread.join();
}

void Jobs::Start(uint64_t id, std::function<void(const std::stop_token&)> work) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(jobs_, [](const auto& entry) { return entry.second.ended; });
  Job& job = jobs_[id];
  job.thread = std::jthread([this, &job, work = std::move(work)](const std::stop_token& stop) {
    work(stop);
    const std::scoped_lock ending(mutex_);
    job.ended = true;
  });
}

void Jobs::Stop(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = jobs_.find(id); found != jobs_.end()) found->second.thread.request_stop();
}

Jobs::States Jobs::Read(absl::FunctionRef<void()> meanwhile) {
  const std::scoped_lock lock(mutex_);
  meanwhile();
  States states;
  for (const auto& [id, job] : jobs_) {
    if (!job.ended) states[id] = job.thread.get_stop_token().stop_requested();
  }
  return states;
}

}  // namespace gluepot::lake
