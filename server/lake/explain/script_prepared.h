// The prepared statements of a script. Those that a workgroup holds are not known to it.
#pragma once

#include <map>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "server/sql/engine/prepared.h"

namespace gluepot::lake {

class ScriptPrepared {
 public:
  // The script's statements, which must outlive it. The other functions take an index of these.
  explicit ScriptPrepared(absl::Span<const absl::string_view> statements);

  // Whether a later statement executes that PREPARE.
  bool IsExecuted(size_t prepare) const { return executed_.contains(prepare); }

  // What that EXECUTE runs, with the values of its USING in place.
  absl::StatusOr<std::string> QueryOf(size_t index, const sql::PreparedCommand& execute) const;

 private:
  absl::Span<const absl::string_view> statements_;
  std::map<size_t, size_t> prepare_of_execute_;
  std::set<size_t> executed_;
};

}  // namespace gluepot::lake
