#pragma once

#include "config/setting.hpp"

namespace korun::config {

struct SandboxSection {
  static inline const ChoiceSetting<std::string> state{
      {.key = "sandbox",
       .help = "Whether lanes, gates and the agent's commands are confined by bubblewrap.",
       .choices = "on off",
       .by_default = "on",
       .in_project = InProject::needs_trust}};
};

struct LimitsSection {
  static inline const SizeSetting disk{{.key = "limits.disk",
                                        .help = "How much one command may write to the disk before it is stopped.",
                                        .by_default = "64GB",
                                        .in_project = InProject::needs_trust}};
  static inline const SizeSetting memory{
      {.key = "limits.memory",
       .help = "How much memory one command and its temporary files may hold before it is stopped.",
       .if_unset = "the limit is half of the machine's memory, or up to three quarters on a small machine",
       .in_project = InProject::needs_trust}};
};

}  // namespace korun::config
