#pragma once

namespace korun::compat {

// From now on, every queue run of this process is told in koru's terms: to .planfile/.koru/runs/, and as management
// events. Call it before any thread starts.
void log_queue_runs();

}  // namespace korun::compat
