#pragma once

#include <string>

namespace korun::ops {

// koru's flags for the IDE's part in the loop.
struct IdeLaneOptions {
  bool is_off = false;
  bool is_asked_for = false;  // by a flag, and not only by the environment
  bool is_strict = false;     // about the plugin's version and its acks, unless the environment says otherwise
  std::string ide = "auto";
  std::string socket;
  std::string action = "drive";  // handoff sends the whole brief
  std::string prompt;
  bool submits = true;
  bool on_idle_only = false;
  bool skips_after_failed_diagnostics = true;
  int most_idle_prompts = 0;  // in a row; zero for no limit
  double plugin_wait_seconds = 5;
};

}  // namespace korun::ops
