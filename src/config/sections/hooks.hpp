#pragma once

#include "config/setting.hpp"

namespace korun::config {

enum class HookPoint { before_tool, after_tool, stop };

struct HookSection {
  static inline const ChoiceSetting<HookPoint> when{{.key = "hooks.*.when",
                                                     .help = "The point of the agent's work at which the hook runs.",
                                                     .choices = "before_tool after_tool stop",
                                                     .if_unset = "the hook is an error",
                                                     .in_project = InProject::needs_trust}};
  static inline const TextSetting run{{.key = "hooks.*.run",
                                       .help = "The hook's shell script, which runs in the agent's sandbox.",
                                       .if_unset = "the hook is an error",
                                       .in_project = InProject::needs_trust}};
  static inline const TextSetting tools{
      {.key = "hooks.*.tools",
       .help = "A regular expression for the whole names of the tools that the hook is for.",
       .if_unset = "it is for every tool",
       .in_project = InProject::needs_trust}};
  static inline const DurationSetting timeout{{.key = "hooks.*.timeout",
                                               .help = "How long the hook may run before it counts as failed.",
                                               .by_default = "1m",
                                               .in_project = InProject::needs_trust}};
  static inline const FlagSetting disabled{{.key = "hooks.*.disabled",
                                            .help = "Whether to leave this hook out.",
                                            .by_default = "false",
                                            .in_project = InProject::needs_trust}};
};

}  // namespace korun::config
