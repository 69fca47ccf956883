#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace gluepot::threads {

// For a thread that a library has started, and whose stack is thus of the system's default size. Where that is as large
// as a Thread's, this just calls `work`. Elsewhere it waits while a Thread, kept for this caller, does the work.
// Fails if there is no thread to be had. An exception from `work` reaches the caller.
absl::Status RunOnFullStack(absl::FunctionRef<void()> work);

}  // namespace gluepot::threads
