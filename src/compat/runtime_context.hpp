#pragma once

#include "project/project.hpp"

namespace korun::compat {

// What the project is made of: its Compose services, packages, Taskfile pipelines and TestQL topology, in koru's keys.
// The values of services' variables are left out.
Result<Json> runtime_context(const project::Caller& caller);

}  // namespace korun::compat
