#pragma once

#include "config/setting.hpp"

namespace korun::config {

struct QueueSection {
  static inline const AmountSetting stale_minutes{
      {.key = "queue.in_progress_stale_minutes",
       .help = "After how many minutes without a change the endless loop reopens a ticket that is in progress. "
               "`KORU_INPROGRESS_STALE_MINUTES` overrides it.",
       .if_unset = "it is reopened only when its lease runs out"}};
  static inline const ListSetting verify_allowlist{
      {.key = "queue.verify_allowlist",
       .help = "The verify commands that a ticket may give when its profile is `custom-readonly`, or when "
               "`queue.verify_require_profile` is on.",
       .if_unset = "no command is allowed in those cases"}};
  static inline const FlagSetting verify_require_profile{
      {.key = "queue.verify_require_profile",
       .help = "Whether an `llm` ticket, or one with `inputs.verify_command`, must name a verify profile or a command "
               "in `queue.verify_allowlist`.",
       .by_default = "false"}};
};

struct PostVerifySection {
  static inline const FlagSetting enabled{
      {.key = "queue.post_run_verify.enabled",
       .help =
           "Whether the endless loop checks the project after tickets are closed. `KORU_POST_RUN_VERIFY` overrides it.",
       .by_default = "false",
       .in_project = InProject::needs_trust}};
  static inline const ListSetting commands{
      {.key = "queue.post_run_verify.commands",
       .help = "The shell commands that make that check. They run in the project itself, outside the sandbox.",
       .if_unset = "nothing is checked",
       .in_project = InProject::needs_trust}};
  static inline const ChoiceSetting<std::string> on_failure{
      {.key = "queue.post_run_verify.on_failure",
       .help = "What happens to the closed tickets when one of the commands fails.",
       .choices = "reopen block",
       .by_default = "reopen"}};
  static inline const CountSetting max_output_chars{
      {.key = "queue.post_run_verify.max_output_chars",
       .help = "How much of a failed command's output is kept as a note on the ticket. Less than 200 counts as 200.",
       .by_default = "800"}};
  static inline const FlagSetting after_ide_drive{
      {.key = "queue.post_run_verify.after_ide_drive",
       .help = "Whether tickets that an IDE or a person closed are checked too.",
       .by_default = "true"}};
  static inline const AmountSetting ide_done_window_minutes{
      {.key = "queue.post_run_verify.ide_done_window_minutes",
       .help = "For how many minutes after an IDE or a person closed a ticket it is still checked.",
       .by_default = "30"}};
};

struct VerifyProfileSection {
  static inline const TextSetting command{
      {.key = "queue.verify_profiles.*.command",
       .help = "The verify command of the tickets that name this profile. `${changed_files}` in it stands for the "
               "ticket's files and the changed ones.",
       .if_unset = "those tickets are blocked"}};
  static inline const DurationSetting timeout{{.key = "queue.verify_profiles.*.timeout_s",
                                               .help = "How long the profile's command may run.",
                                               .if_unset = "it has the time of any other verify command"}};
  static inline const ListSetting allowed_extensions{
      {.key = "queue.verify_profiles.*.allowed_extensions",
       .help = "The endings, such as `.sh`, of the files that `${changed_files}` may hold.",
       .if_unset = "it holds files of every kind"}};
  static inline const TextSetting description{{.key = "queue.verify_profiles.*.description",
                                               .help = "A note on the profile, for whoever reads the file.",
                                               .if_unset = "nothing changes"}};
};

struct ContractSection {
  static inline const TextSetting actor{{.key = "queue.contracts.*.actor",
                                         .help = "The `--actor` that may work the tickets that name this contract.",
                                         .if_unset = "no actor may"}};
  static inline const GlobsSetting allow_paths{{.key = "queue.contracts.*.allow_paths",
                                                .help = "The files that a change under this contract may touch.",
                                                .if_unset = "it may touch any file"}};
  static inline const GlobsSetting deny_paths{{.key = "queue.contracts.*.deny_paths",
                                               .help = "The files that a change under this contract must not touch.",
                                               .if_unset = "the contract forbids no file"}};
  static inline const ListSetting allow_capabilities{
      {.key = "queue.contracts.*.allow_capabilities",
       .help = "What may be done with a change, in koru's words, such as `code.patch.propose` and `code.patch.stage`.",
       .if_unset = "nothing is allowed, and the contract's tickets are blocked"}};
  static inline const ChoiceSetting<std::string> max_risk{
      {.key = "queue.contracts.*.max_risk",
       .help = "The highest `inputs.risk_class` that a ticket under this contract may have.",
       .choices = "r0 r1 r2 r3",
       .by_default = "r1"}};
  static inline const CountSetting max_files{{.key = "queue.contracts.*.max_files",
                                              .help = "How many files a change under this contract may touch.",
                                              .if_unset = "there is no limit"}};
  static inline const CountSetting max_patch_bytes{
      {.key = "queue.contracts.*.max_patch_bytes",
       .help = "How many bytes the diff of a change under this contract may have.",
       .if_unset = "there is no limit"}};
  static inline const CountSetting max_attempts{
      {.key = "queue.contracts.*.max_attempts",
       .help = "How many attempts all lanes together get at a ticket under this contract.",
       .if_unset = "only `work.max_attempts` limits them"}};
  static inline const ListSetting workspace_roots{
      {.key = "queue.contracts.*.workspace.roots",
       .help = "The folders in one of which the project must lie for this contract to allow any work.",
       .if_unset = "the project may be anywhere"}};
};

}  // namespace korun::config
