#pragma once

#include "land/run_env.hpp"
#include "project/project.hpp"
#include "util/os/lock.hpp"

namespace korun {

// A project made ready for judging and landing. Opening one checks trust, git and the sandbox, recovers from a crash
// and detects the gates. Closing it prunes the state folder.
class Session {
 public:
  // Undoing needs neither a sandbox nor trust, and reading no sandbox. Work in place lands nothing, so it may help with
  // a merge.
  enum class Purpose { to_judge, to_work_in_place, to_read, to_undo };

  // `project` must outlive it. `asked` is as for detect_checks.
  static Result<std::unique_ptr<Session>> open(Project& project, Purpose purpose = Purpose::to_judge,
                                               std::string_view asked = "");

  Session(const Project& project, Site site, Sandbox sandbox, FileLock in_use);
  Session(const Session&) = delete;
  ~Session();

  const RunEnv& run_env() const { return run_env_; }
  // The checkout as it was when the session opened.
  const Snapshot& opening() const { return opening_; }

 private:
  const Project& project_;
  std::optional<FileLock> in_use_;
  ProjectEnv env_;
  Checkout checkout_;
  RunEnv run_env_;
  Snapshot opening_;
};

}  // namespace korun
