#pragma once

#include "config/sections/work.hpp"

namespace korun::config {

// What an agent may do: only edit changes files.
enum class Mode { plan, edit, chat };

struct AgentSection {
  static inline const TextSetting provider{{.key = "agent.provider",
                                            .help = "The profile, among `providers`, that the built-in agent uses.",
                                            .by_default = "default",
                                            .in_project = InProject::needs_trust}};
  static inline const TextSetting thinking_provider{{.key = "agent.thinking_provider",
                                                     .help = "The profile that plans, verifies and reviews.",
                                                     .if_unset = "it is the profile of `agent.provider`",
                                                     .in_project = InProject::needs_trust}};
  static inline const TextSetting executor_provider{
      {.key = "agent.executor_provider",
       .help = "The profile that makes the changes. Variables and flags such as `KORUN_MODEL` adjust this one.",
       .if_unset = "it is the profile of `agent.thinking_provider`",
       .in_project = InProject::needs_trust}};
  static inline const TextSetting extractor_provider{
      {.key = "agent.extractor_provider",
       .help = "The profile that rewrites a plan that korun cannot read.",
       .if_unset = "it is the profile of `agent.thinking_provider`",
       .in_project = InProject::needs_trust}};
  static inline const CountSetting max_iterations{
      {.key = "agent.max_iterations", .help = "How many requests the model gets for one task.", .by_default = "50"}};
  static inline const ChoiceSetting<Mode> default_mode{{.key = "agent.default_mode",
                                                        .help = "The mode in which a new conversation starts.",
                                                        .choices = "plan edit chat",
                                                        .by_default = "plan"}};
  static inline const FlagSetting auto_fix{{.key = "agent.auto_fix",
                                            .help = "Whether `korun build`, `test` and `lint` have the agent fix what "
                                                    "fails. `false` does the same as `--no-fix`.",
                                            .by_default = "true"}};
  static inline const FlagSetting auto_compact{{.key = "agent.auto_compact",
                                                .help = "Whether the history is shortened when the model's window is "
                                                        "full. Without that, a full window ends the task.",
                                                .by_default = "true"}};
  static inline const FlagSetting think{{.key = "agent.think",
                                         .help = "Whether to ask the model to think, if it can. OpenAI, Azure and "
                                                 "Gemini take only a profile's `reasoning_effort`.",
                                         .by_default = "false"}};
  static inline const CountSetting max_thinking_tokens{
      {.key = "agent.max_thinking_tokens",
       .help = "How many tokens the model may think for in one reply, even if it was not asked to think. It never gets "
               "more than a quarter of its window.",
       .by_default = "4096"}};
  static inline const FlagSetting drafts{
      {.key = "agent.drafts",
       .help = "Whether the model is first asked only for a corrected function, before it gets tools.",
       .if_unset = "a model is asked for drafts if its server says that it is small"}};
  static inline const TextSetting language{
      {.key = "agent.language",
       .help = "The language of the model's replies, as a code such as `de` or as a name.",
       .by_default = "en"}};
  static inline const TextSetting project_language{
      {.key = "agent.project_language",
       .help = "Adds the tools and advice for `go`, `python` or `jsts`, even if korun does not detect that language.",
       .if_unset = "the project's manifests decide"}};
  static inline const CountSetting max_tool_workers{
      {.key = "agent.max_tool_workers",
       .help = "How many read-only tool calls run at once. More than 32 counts as 32.",
       .by_default = "4"}};
  static inline const FlagSetting orchestrator{
      {.key = "agent.orchestrator",
       .help = "Whether every prompt in plan mode is planned and carried out in steps, as with `/orchestrate`.",
       .by_default = "false"}};
  static inline const FlagSetting review{{.key = "agent.review",
                                          .help = "Whether a model compares a plan's finished change with the plan.",
                                          .by_default = "true"}};
  static inline const AmountSetting max_replans{
      {.key = "agent.max_replans",
       .help = "How many further plans may be made for one task. As in KodRun, 0 means the default.",
       .by_default = "2"}};
  static inline const CountSetting max_parallel_tasks{
      {.key = "agent.max_parallel_tasks",
       .help = "How many steps of a plan, or files under review, the model works on at once.",
       .most = max_parallel_work,
       .by_default = "4",
       .special_default = {"1", "for a server on this machine"}}};
};

struct TuiSection {
  static inline const CountSetting max_history{
      {.key = "tui.max_history",
       .help = "How many of the lines that you typed in the chat are remembered.",
       .by_default = "100"}};
};

}  // namespace korun::config
