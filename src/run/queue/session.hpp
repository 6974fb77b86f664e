#pragma once

#include "land/run_env.hpp"
#include "project/project.hpp"
#include "util/os/lock.hpp"

namespace korun::queue {

// A project made ready for judging and landing. Opening one checks trust, git and the sandbox, recovers from a crash
// and detects the gates. Closing it prunes the state folder.
class Session {
 public:
  // Undoing needs neither a sandbox nor trust, and reading no sandbox. Work in place lands nothing, so it may help with
  // a merge. Verifying touches no ticket, and leaves detect_gates to its caller.
  enum class Purpose { to_judge, to_work_in_place, to_verify, to_read, to_undo };

  // `project` must outlive it. `asked` is as for detect_checks.
  static Result<std::unique_ptr<Session>> open(project::Project& project, Purpose purpose = Purpose::to_judge,
                                               std::string_view asked = "");

  Session(const project::Project& project, workspace::Site site, workspace::Sandbox sandbox, FileLock in_use);
  Session(const Session&) = delete;
  ~Session();

  Result<> detect_gates(const workspace::Tree& tree, std::string_view asked = "");

  const land::RunEnv& run_env() const { return run_env_; }
  // The checkout as it was when the session opened.
  const workspace::Snapshot& opening() const { return opening_; }

 private:
  const project::Project& project_;
  std::optional<FileLock> in_use_;
  verify::ProjectEnv env_;
  land::Checkout checkout_;
  land::RunEnv run_env_;
  workspace::Snapshot opening_;
};

}  // namespace korun::queue
