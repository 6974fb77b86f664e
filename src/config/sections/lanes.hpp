#pragma once

#include "config/setting.hpp"

namespace korun::config {

struct LaneSection {
  static inline const CommandSetting command{
      {.key = "lanes.*.command",
       .help = "The command that works on a ticket.",
       .if_unset = "the lane is an agent, chosen by `agent`, by `acp` or by the lane's name",
       .in_project = InProject::needs_trust}};
  static inline const TextSetting agent{{.key = "lanes.*.agent",
                                         .help = "The known agent that this lane runs, such as `codex`.",
                                         .if_unset = "the lane's own name is taken as the agent's",
                                         .in_project = InProject::needs_trust}};
  static inline const CommandSetting acp{
      {.key = "lanes.*.acp",
       .help = "The command that starts an agent that speaks the Agent Client Protocol.",
       .if_unset = "a known agent is started in its usual way",
       .in_project = InProject::needs_trust}};
  static inline const ListSetting args{{.key = "lanes.*.args",
                                        .help = "Further arguments for the agent's command line.",
                                        .if_unset = "none are added",
                                        .in_project = InProject::needs_trust}};
  static inline const DurationSetting silence{
      {.key = "lanes.*.silence",
       .help = "How long an agent may print nothing before it is stopped and its work is judged.",
       .by_default = "10m",
       .in_project = InProject::needs_trust}};
  static inline const DurationSetting timeout{
      {.key = "lanes.*.timeout",
       .help = "How long one attempt may take before the lane is stopped and its work is judged.",
       .by_default = "30m",
       .in_project = InProject::needs_trust}};
  static inline const FlagSetting network{
      {.key = "lanes.*.network",
       .help = "Whether the lane may use the whole network, including this machine's services.",
       .if_unset = "an agent may, and a `command` may not",
       .in_project = InProject::needs_trust}};
  static inline const PortsSetting ports{{.key = "lanes.*.ports",
                                          .help = "The ports of this machine's 127.0.0.1 that the lane may reach.",
                                          .if_unset = "no port is opened",
                                          .in_project = InProject::needs_trust}};
  static inline const ListSetting read{{.key = "lanes.*.read",
                                        .help = "Paths outside the project that the lane may read.",
                                        .if_unset = "it sees only what every sandbox shows, and its own program",
                                        .in_project = InProject::needs_trust}};
  static inline const VariablesSetting env{
      {.key = "lanes.*.env",
       .help = "The names of your environment variables that the lane gets.",
       .if_unset = "it gets only those that the toolchains need, and a known agent gets its vendors' keys",
       .in_project = InProject::needs_trust}};
};

}  // namespace korun::config
