#pragma once

#include "config/setting.hpp"

namespace korun::config {

enum class Land { checkout, commit, branch };
// The weakest proof that lands unasked.
enum class Accept { proved, target, gates };

constexpr int max_parallel_work = 64;

struct WorkSection {
  static inline const ListSetting ladder{
      {.key = "work.ladder",
       .help = "The lanes to try on a ticket, cheapest first; `--lane` overrides it.",
       .if_unset = "korun tries `fixers`, then each lane that you define, then `builtin` if there is a model"}};
  static inline const CountSetting max_attempts{{.key = "work.max_attempts",
                                                 .help = "How many attempts each lane gets at one ticket.",
                                                 .most = max_parallel_work,
                                                 .by_default = "2"}};
  static inline const CountSetting jobs{
      {.key = "work.jobs",
       .help = "How many tickets are worked at once, up to 64, or 1,024 with a fleet; `--jobs` overrides it.",
       .by_default = "1"}};
  static inline const CountSetting candidates{
      {.key = "work.candidates",
       .help = "How many changes a lane tries side by side in one attempt. The smallest verified one lands.",
       .most = max_parallel_work,
       .by_default = "1"}};
  static inline const ChoiceSetting<Land> land{
      {.key = "work.land",
       .help =
           "Where a verified change goes: into your working files, into a commit on top of HEAD, or onto a new branch.",
       .choices = "checkout commit branch",
       .by_default = "checkout",
       .in_project = InProject::needs_trust_to_override}};
  static inline const ChoiceSetting<Accept> accept{
      {.key = "work.accept",
       .help = "The weakest proof with which a change lands without your review; verdict.md explains each.",
       .choices = "proved target gates",
       .by_default = "proved",
       .in_project = InProject::needs_trust_to_override}};
  static inline const TextSetting opinion{
      {.key = "work.opinion",
       .help = "The lane that gives a second opinion on each proved change, or `off`.",
       .if_unset = "it is the ladder's last agent, hosted model or local model of 30B or more, if there is one",
       .in_project = InProject::needs_trust}};
  static inline const GlobsSetting carry{
      {.key = "work.carry",
       .help = "Files and folders that git ignores, and that lanes and gates need.",
       .if_unset = "they get only the ignored files that korun recognises, such as a virtualenv",
       .in_project = InProject::needs_trust}};
  static inline const GlobsSetting writable{{.key = "work.writable",
                                             .help = "Ignored files and folders that the agent in your checkout may "
                                                     "overwrite, even if they are too large to back up.",
                                             .if_unset = "no further files may be overwritten",
                                             .in_project = InProject::needs_trust}};
  static inline const SizeSetting keep{
      {.key = "work.keep",
       .help = "The size that the project's state folder is pruned to when a command ends.",
       .by_default = "4GB"}};
  static inline const DurationSetting ticket_time{
      {.key = "work.budget.ticket.time",
       .help = "The time that may be spent on one ticket before it is blocked.",
       .if_unset = "there is no limit",
       .in_project = InProject::needs_trust_to_override}};
  static inline const AmountSetting ticket_tokens{
      {.key = "work.budget.ticket.tokens",
       .help = "The tokens that may be spent on one ticket before it is blocked.",
       .if_unset = "there is no limit",
       .in_project = InProject::needs_trust_to_override}};
  static inline const AmountSetting ticket_cost{
      {.key = "work.budget.ticket.cost",
       .help = "The money that may be spent on one ticket before it is blocked.",
       .if_unset = "there is no limit",
       .in_project = InProject::needs_trust_to_override}};
  static inline const DurationSetting run_time{{.key = "work.budget.run.time",
                                                .help = "The time that one run may spend on all its tickets.",
                                                .if_unset = "there is no limit",
                                                .in_project = InProject::needs_trust_to_override}};
  static inline const AmountSetting run_tokens{{.key = "work.budget.run.tokens",
                                                .help = "The tokens that one run may spend on all its tickets.",
                                                .if_unset = "there is no limit",
                                                .in_project = InProject::needs_trust_to_override}};
  static inline const AmountSetting run_cost{{.key = "work.budget.run.cost",
                                              .help = "The money that one run may spend on all its tickets.",
                                              .if_unset = "there is no limit",
                                              .in_project = InProject::needs_trust_to_override}};
};

}  // namespace korun::config
