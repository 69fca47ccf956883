#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns from the calling function if `expression`, an absl::Status, is an error.
#define RETURN_IF_ERROR(expression)                                                              \
  do {                                                                                           \
    if (absl::Status gluepot_status = (expression); !gluepot_status.ok()) return gluepot_status; \
  } while (false)

// Moves the value of `expression`, an absl::StatusOr, into `target`, or returns its error.
#define ASSIGN_OR_RETURN(target, expression) \
  GLUEPOT_ASSIGN_OR_RETURN(GLUEPOT_JOIN(gluepot_result_, __COUNTER__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `result` and `target` are declarations.
#define GLUEPOT_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                                \
  if (!result.ok()) return std::move(result).status();       \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define GLUEPOT_JOIN(a, b) GLUEPOT_JOIN_EXPANDED(a, b)
#define GLUEPOT_JOIN_EXPANDED(a, b) a##b
