#pragma once

#include "faces/cli/reference_entry.hpp"
#include "ops/operation.hpp"

namespace korun::cli {

// Those that a program can call: where each is offered, and what it takes there.
std::vector<ReferenceEntry> operation_entries(const ops::Operations& operations);

// All of them, with the parameters of each endpoint.
Json operations_json(const ops::Operations& operations);

}  // namespace korun::cli
