#pragma once

#include <mutex>

#include "project/project.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::http {

// What a reader without the token must not see: the server's tokens and the project's secrets. The settings are read
// again each second that it is used. Any thread may use it.
class SecretMasker {
 public:
  SecretMasker(Path project, const Strings& tokens);
  std::string mask(std::string text);

 private:
  void read_settings_if_stale();

  Path project_;
  Secrets secrets_;
  std::mutex mutex_;  // guards the rest
  std::chrono::steady_clock::time_point stale_at_;
};

}  // namespace korun::http
