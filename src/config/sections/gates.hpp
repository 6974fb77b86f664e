#pragma once

#include "config/setting.hpp"

namespace korun::config {

struct GateSection {
  static inline const ChoiceSetting<std::string> off{
      {.key = "gates.*",
       .help = "Write `off` in place of a gate's keys to leave that gate out.",
       .choices = "off",
       .if_unset = "every gate that korun detects is run"}};
  static inline const TextSetting run{{.key = "gates.*.run",
                                       .help = "The gate's shell script, which runs in the project's folder. It "
                                               "replaces the detected gate of this name, or adds a new gate.",
                                       .if_unset = "the other keys adjust the detected gate of this name"}};
  static inline const ChoiceSetting<std::string> report{
      {.key = "gates.*.report",
       .help = "The format in which the script of `run` gives its results.",
       .choices = "exit junit go jest cargo ruff eslint lines files",
       .if_unset = "only the script's exit code counts"}};
  static inline const DurationSetting timeout{
      {.key = "gates.*.timeout",
       .help = "How long the gate may run before it is stopped and counts as red.",
       .by_default = "10m"}};
  static inline const GlobsSetting hidden{{.key = "gates.*.hidden",
                                           .help = "Tests that the gate runs and that lanes never see.",
                                           .if_unset = "no test is hidden"}};
  static inline const FlagSetting network{
      {.key = "gates.*.network",
       .help = "Whether the gate may use the whole network, including this machine's services.",
       .by_default = "false",
       .in_project = InProject::needs_trust}};
  static inline const PortsSetting ports{
      {.key = "gates.*.ports",
       .help = "The ports of this machine's 127.0.0.1 that the gate may reach. Gates that share a port take turns.",
       .if_unset = "no port is opened",
       .in_project = InProject::needs_trust}};
  static inline const ListSetting read{{.key = "gates.*.read",
                                        .help = "Paths outside the project that the gate may read.",
                                        .if_unset = "it sees only what every sandbox shows",
                                        .in_project = InProject::needs_trust}};
  static inline const VariablesSetting env{{.key = "gates.*.env",
                                            .help = "The names of your environment variables that the gate gets.",
                                            .if_unset = "it gets only those that its toolchain needs",
                                            .in_project = InProject::needs_trust}};
};

}  // namespace korun::config
