#pragma once

#include "ops/operation.hpp"

namespace korun {

// Each is a file of compat/operations.

Operations brief_operations();
Operations scan_operations();
Operations backlog_operations();
Operations topology_operations();
Operations ide_operations();
Operations ide_planning_operations();
Operations integration_operations();

inline constexpr std::array compat_operation_groups = {brief_operations,      scan_operations, backlog_operations,
                                                       topology_operations,   ide_operations,  ide_planning_operations,
                                                       integration_operations};

// korun's own, then those that exist for koru's sake. Every face is made from this list.
const Operations& all_operations();

}  // namespace korun
