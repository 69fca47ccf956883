#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "server/catalog/catalog.h"
#include "server/partitions/partition_writer.h"

namespace gluepot::partitions {

// Lets calls that change one table's partitions at the same time share a commit, and so a sync. The first of them runs
// the changes of all that are waiting, in their order. Thread-safe.
class WriteQueues {
 public:
  // If it fails with an item's error, it must have changed nothing. It may run on another caller's thread.
  using Change = absl::FunctionRef<absl::Status(PartitionWriter&)>;

  // Returns once the change is on disk, or has failed. So does a refusal, which may rest on another caller's change.
  absl::Status Write(const catalog::Call& call, const catalog::TableName& name, Change change);

 private:
  struct Waiter {
    Change change;
    absl::Status status = absl::InternalError("The write was cut short");
    bool is_done = false;
    std::condition_variable turn;
  };

  static void WriteTogether(const catalog::Call& call, const catalog::TableName& name,
                            const std::vector<Waiter*>& group);

  std::mutex mutex_;
  std::map<std::string, std::vector<Waiter*>> queues_;
};

}  // namespace gluepot::partitions
