#pragma once

#include "project/project.hpp"
#include "util/os/lock.hpp"

// One endless loop for each project.
namespace korun::ops {

// If another loop is running there, it is stopped and waited for, or else that is an error.
Result<FileLock> become_only_loop(const project::Project& project, bool replaces_existing);

// Whether some process runs the endless loop there.
bool is_loop_running(const Path& project);

}  // namespace korun::ops
