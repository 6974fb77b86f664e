#pragma once

#include "app/project.hpp"
#include "base/lock.hpp"
#include "loop/desk.hpp"

namespace korun {

// A project made ready for judging and landing. Opening one checks trust, git and the sandbox, recovers from a crash
// and detects the gates. Closing it prunes the state folder.
class Session {
 public:
  enum class Purpose { to_judge, to_undo };  // undoing needs neither a sandbox nor trust

  // `project` must outlive it.
  static Result<std::unique_ptr<Session>> open(Project& project, Purpose purpose = Purpose::to_judge);

  Session(const Project& project, Site site, Sandbox sandbox, FileLock in_use);
  Session(const Session&) = delete;
  ~Session();

  const Desk& desk() const { return desk_; }
  // The checkout as it was when the session opened.
  const Snapshot& opening() const { return opening_; }

 private:
  const Project& project_;
  std::optional<FileLock> in_use_;
  Workshop workshop_;
  Checkout checkout_;
  Desk desk_;
  Snapshot opening_;
};

}  // namespace korun
