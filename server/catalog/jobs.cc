#include "server/catalog/jobs.h"

#include <exception>
#include <set>

#include "absl/strings/str_cat.h"
#include "proto/glue_error.h"
#include "server/logging/log.h"

namespace gluepot::catalog {

Jobs::~Jobs() {
  for (auto& [id, job] : jobs_) job.stop.request_stop();
  for (auto& [id, job] : jobs_) job.thread.Join();
}

absl::Status Jobs::Start(const Caller& owner, uint64_t id, Work work) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(jobs_, [](const auto& entry) { return entry.second.ended; });
  Job& job = jobs_.emplace(id, Job{.owner = owner}).first->second;
  try {
    job.thread = threads::Thread([this, &job, work = std::move(work)] {
      try {
        work(job.stop.get_token(), *job.progress);
      } catch (const std::exception& error) {
        logging::Error(absl::StrCat("A job in the background broke off: ", error.what()));
      }
      const std::scoped_lock ending(mutex_);
      job.ended = true;
      job_ended_.notify_all();
    });
  } catch (const std::exception& error) {
    jobs_.erase(id);
    return GlueError(kInternalService, absl::StrCat("The server cannot start another thread: ", error.what()));
  }
  return absl::OkStatus();
}

void Jobs::Stop(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = jobs_.find(id); found != jobs_.end()) found->second.stop.request_stop();
}

void Jobs::AwaitEnd(uint64_t id) {
  std::unique_lock lock(mutex_);
  job_ended_.wait(lock, [&] { return !jobs_.contains(id) || jobs_.at(id).ended; });
}

std::shared_ptr<const Progress> Jobs::ProgressOf(uint64_t id) {
  const std::scoped_lock lock(mutex_);
  const auto found = jobs_.find(id);
  return found != jobs_.end() ? found->second.progress : nullptr;
}

Jobs::States Jobs::Read(const Caller& owner, absl::FunctionRef<void()> meanwhile) {
  const std::scoped_lock lock(mutex_);
  meanwhile();
  const std::string catalog_key = owner.CatalogKey();
  States states;
  for (const auto& [id, job] : jobs_) {
    if (!job.ended && job.owner.CatalogKey() == catalog_key) states[id] = job.stop.stop_requested();
  }
  return states;
}

std::vector<Caller> Jobs::Owners() {
  const std::scoped_lock lock(mutex_);
  std::set<std::string> seen;
  std::vector<Caller> owners;
  for (const auto& [id, job] : jobs_) {
    if (!job.ended && seen.insert(job.owner.CatalogKey()).second) owners.push_back(job.owner);
  }
  return owners;
}

}  // namespace gluepot::catalog
