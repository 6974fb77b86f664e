#pragma once

#include <set>
#include <thread>

#include "util/secrets/secrets.hpp"
#include "workspace/sandbox/sandbox.hpp"

namespace korun::lanes {

// An agent's settings and credentials, copied for one run. The real folders stay out of its reach: they hold other
// projects' conversations, and settings that later run outside the sandbox. Only renewed credentials go back, as a
// login whose token was renewed and then lost would be of no use to the user either.
class LoginCopy {
 public:
  // `folders` is the key `login` of the agent's row. The copy lies in `place` until this object ends,
  // or this process is killed.
  static Result<std::unique_ptr<LoginCopy>> make(const Json& folders, const Path& place);
  explicit LoginCopy(Path place) : place_(std::move(place)) {}
  LoginCopy(const LoginCopy&) = delete;
  ~LoginCopy();

  const std::vector<workspace::Mount>& mounts() const { return mounts_; }
  // What looks like a key in any of the files, now or earlier.
  void add_keys_to(Secrets& secrets) const;
  // Carries renewed credentials either way, as the user or another attempt may have renewed them too.
  Result<> sync();

 private:
  struct Credentials {
    Path real;
    Path copy;  // from `place_`
    std::string agreed;
  };

  Result<> start_remover(const Json& folders);
  Result<> add_folder(const Json& folder);
  void note_keys(std::string_view text);

  Path place_;
  std::vector<workspace::Mount> mounts_;
  std::vector<Credentials> credentials_;
  std::set<std::string> keys_;
  std::jthread remover_;
};

}  // namespace korun::lanes
