#pragma once

#include "ops/operation.hpp"

namespace korun::ops {

// Each is a file of ops/operations. To offer a new one on all its faces, declare it here and name it below.

Operations setup_operations();
Operations doctor_operations();
Operations task_operations();
Operations ticket_reading_operations();
Operations ticket_editing_operations();
Operations ticket_lifecycle_operations();
Operations agent_ticket_operations();
Operations show_operations();
Operations decision_operations();
Operations check_operations();
Operations verify_operations();

inline constexpr std::array core_operation_groups = {
    setup_operations,          doctor_operations,         task_operations,
    ticket_reading_operations, ticket_editing_operations, ticket_lifecycle_operations,
    agent_ticket_operations,   show_operations,           decision_operations,
    check_operations,          verify_operations};

}  // namespace korun::ops
