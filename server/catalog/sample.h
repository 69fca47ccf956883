#pragma once

#include "absl/status/status.h"

namespace gluepot::catalog {

class Catalog;

// Adds analytics.orders to the default account and region, in one write, unless that table exists.
absl::Status AddSample(Catalog& catalog);

}  // namespace gluepot::catalog
