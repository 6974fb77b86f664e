#pragma once

#include "ops/operation.hpp"

namespace korun::compat {

// Each is a file of compat/operations.

ops::Operations brief_operations();
ops::Operations scan_operations();
ops::Operations backlog_operations();
ops::Operations topology_operations();
ops::Operations ide_operations();
ops::Operations ide_planning_operations();
ops::Operations integration_operations();

inline constexpr std::array compat_operation_groups = {brief_operations,      scan_operations, backlog_operations,
                                                       topology_operations,   ide_operations,  ide_planning_operations,
                                                       integration_operations};

// korun's own, then those that exist for koru's sake. Every face is made from this list.
const ops::Operations& all_operations();

}  // namespace korun::compat
