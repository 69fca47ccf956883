#pragma once

#include "server/catalog/caller.h"
#include "server/catalog/names.h"

namespace gluepot::partitions {

// What may keep an index in CREATING on purpose. Thread-safe, and usable under any lock.
class IndexGate {
 public:
  // Decides whether the index that is being added to the table is held, and for how long.
  virtual void Consider(const catalog::Caller& caller, const catalog::TableName& name) = 0;
  virtual bool Holds(const catalog::Caller& caller, const catalog::TableName& name) = 0;
  virtual void Release(const catalog::Caller& caller, const catalog::TableName& name) = 0;

 protected:
  ~IndexGate() = default;
};

}  // namespace gluepot::partitions
