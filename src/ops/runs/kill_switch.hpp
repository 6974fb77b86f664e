#pragma once

#include <thread>

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

// koru's switch for all of a user's projects. It is one file, which `off` and `on` of either program make and remove.
namespace korun::ops {

Path kill_switch_file();
// What that file says: disabled_at and reason. Empty if there is none.
Json kill_switch_record();
// An error that says since when, why and how to go on, if the file or KORU_GLOBAL_DISABLE is set.
Result<> require_switched_on();

Result<> set_kill_switch(const std::string& reason);
Result<> clear_kill_switch();

// Gives a token that is stopped with `stop`, or when the switch is set.
class KillSwitchWatch {
 public:
  explicit KillSwitchWatch(const std::stop_token& stop);
  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> forward_;
  std::jthread watcher_;
};

}  // namespace korun::ops
