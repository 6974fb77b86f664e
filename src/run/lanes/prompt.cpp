#include "run/lanes/prompt.hpp"

#include <ranges>

#include "lang/blame.hpp"
#include "lang/syntax/syntax.hpp"
#include "run/lanes/excerpts.hpp"
#include "run/lanes/proposals.hpp"
#include "verify/gate_results.hpp"
#include "verify/run.hpp"

namespace korun::lanes {
namespace {

constexpr std::string_view standing_rules =
#include "run/lanes/prompt.md.inc"
    ;

std::string by_hand(const lang::Gate& gate, const Strings& units) {
  std::string command = gate.by_hand.empty() ? gate.run : gate.by_hand;
  for (const auto& unit : gate.by_hand_whole ? Strings() : units)
    command += " " + shell_quote(verify::seen_from_gate(gate, unit));
  if (gate.report == lang::ReportFormat::go && units.empty() && !gate.by_hand.empty()) command += " ./...";
  return gate.folder.empty() ? command : fmt::format("(cd {} && {})", shell_quote(gate.folder), command);
}

std::string rules_for(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline) {
  std::string text(standing_rules);
  text += job.rules.edits_tests ? "- You may change the tests that the ticket is about, but keep what they check.\n"
                                : "- Leave the existing tests as they are. You may add new ones.\n";
  if (job.keeps_to_files) {
    text += fmt::format("- Change only these files, or your work is dropped: {}\n", join(job.files, ", "));
  } else if (baseline.red.empty()) {
    text += "- Add a test that fails without your change and passes with it: that is its proof.\n";
  }
  text += verify::limits_as_rules(job.limits);
  if (job.urgent) text += fmt::format("- {}\n", auto_repair_rule);
  text += fmt::format("- Do not touch: {}\n", join(env.policy.forbidden_paths, " "));
  for (const auto& note : env.policy.notes) text += fmt::format("- {}\n", note);
  return text;
}

std::string earlier_attempts(const verify::Job& job) {
  std::string text;
  for (const auto& [diff, verdict] : job.earlier) {
    text += fmt::format("## An earlier attempt\nIt was not accepted, and is not in the files: {}\n", verdict.reason);
    if (!diff.empty()) text += fenced(head_and_tail(diff, 2500), "diff");
    if (!verdict.detail.empty()) text += fenced(head_and_tail(verdict.detail, 2500));
    text += "\n";
  }
  return text;
}

// What fails, as a lane may know it.
struct RedItems {
  std::string text;
  Strings commands;  // that show it
  std::vector<const Item*> shown;
};

RedItems red_items_of(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline) {
  const Context quiet;
  const verify::GateResults results(env, job.snapshot, job.verify, quiet);
  RedItems red;
  for (const auto& gate : results.checks().gates) {
    const Report& report = report_of(baseline.reports, gate.name);
    std::vector<const Item*> items;
    for (const auto& aim : baseline.red) {
      if (aim.gate == gate.name) append(items, red_items(aim, report));
    }
    red.text += verify::failure_text(gate, items);
    std::ranges::copy_if(items, std::back_inserter(red.shown),
                         [&](const Item* item) { return !verify::is_hidden_item(gate, *item); });
    if (!items.empty() || baseline.red.empty()) {
      red.commands.push_back(
          by_hand(gate, gate.hidden.empty() ? verify::units_of(baseline.red, gate, report) : Strings()));
    }
  }
  return red;
}

std::string failure_section(const RedItems& red) {
  return red.text.empty() ? "" : "## What fails now\n" + fenced(head_and_tail(red.text, 8000)) + "\n";
}

std::string commands_section(const RedItems& red) {
  return red.commands.empty() ? "" : "## How to check your work\n" + fenced(join(red.commands, "\n"), "sh") + "\n";
}

std::string ticket_text(const verify::Job& job, std::size_t limit) {
  std::string text = job.ticket.empty() ? "" : fmt::format("# {}: {}\n\n", job.ticket, job.title);
  if (!job.text.empty()) text += head_and_tail(job.text, limit) + "\n\n";
  for (const auto& note : job.notes) text += head_and_tail(note, std::max<std::size_t>(limit, 4000)) + "\n\n";
  return text;
}

// Without the frames of the runtime, and pytest's advice.
std::string gist_of_failure(std::string_view text) {
  static const Pattern noise(R"((?m)^(?:\s*at .*|E? *(?:Use -v.*)?|[_ ]+)\n)");
  return fenced(head_and_tail(noise.replace_all(text, ""), 1500));
}

// The block that holds each place that the items name: as a rule, a test or a function.
std::string code_at_failures(const std::vector<const Item*>& items, const workspace::ProjectFiles& files) {
  std::string code;
  for (const Item* item : items | std::views::take(5)) {
    for (const auto& [path, line] : lang::locations_of(*item, files)) {
      const auto syntax = line < 1 ? std::nullopt : lang::Syntax::parse(path, files.read(path));
      if (const lang::SyntaxNode* block = syntax ? syntax->block_at(line - 1) : nullptr)
        code.append(block->text) += '\n';
    }
  }
  return code;
}

}  // namespace

std::string write_ticket(const verify::Job& job) { return ticket_text(job, 100'000); }

std::string what_fails(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline) {
  return failure_section(red_items_of(env, job, baseline));
}

std::string objection_text(const Verdict& verdict) {
  const char* remedy = "Fix that.";
  if (verdict.code == VerdictCode::unaccounted)
    remedy =
        "For each of these, either add a test that concerns the ticket and fails without it, or put the old code back.";
  if (verdict.code == VerdictCode::overfit) remedy = "Fix the cause, so that the code is right for any input.";
  if (verdict.code == VerdictCode::hollow_proof)
    remedy = "Do what the ticket asks, and add a test that is named after it and checks the results.";
  return fmt::format("The reason: {}\n{}{}\n", verdict.reason,
                     verdict.detail.empty() ? "" : fenced(head_and_tail(verdict.detail, 4000)), remedy);
}

std::string write_revision_prompt(const verify::ProjectEnv& env, const verify::Job& job,
                                  const verify::Baseline& baseline, const std::string& diff, const Verdict& verdict) {
  const std::string prompt = fmt::format(
      "{}## Your change so far\nIt is in the files, and passes the checks.\n{}\n## Why it cannot land yet\n{}"
      "If you hold that it is right as it is, change nothing, and a person will read it.\n\n{}{}",
      write_ticket(job), fenced(head_and_tail(diff, 20'000), "diff"), objection_text(verdict),
      commands_section(red_items_of(env, job, baseline)), rules_for(env, job, baseline));
  return printable(job.snapshot.secrets.mask(prompt));
}

std::string write_prompt(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                         const workspace::Tree& visible) {
  std::string prompt = write_ticket(job);
  if (job.discovers) return printable(job.snapshot.secrets.mask(prompt + earlier_attempts(job) + proposal_rules()));
  const RedItems red = red_items_of(env, job, baseline);
  prompt += failure_section(red);
  const workspace::ProjectFiles files(env.site, visible);
  const auto code = excerpts(env.checks, files, red.shown, job.files, env.unseen);
  if (!code.empty()) prompt += "## The code around it\n";
  for (const auto& excerpt : code) prompt += excerpt.text;
  prompt += earlier_attempts(job) + commands_section(red);
  return printable(job.snapshot.secrets.mask(prompt + rules_for(env, job, baseline)));
}

FaultOutline outline_fault(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                           const workspace::Tree& visible) {
  const RedItems red = red_items_of(env, job, baseline);
  const workspace::ProjectFiles files(env.site, visible);
  FaultOutline outline{.task = ticket_text(job, 3000)};
  std::string tests;
  std::string code;
  for (const auto& [path, text] : excerpts(env.checks, files, red.shown, job.files, env.unseen)) {
    const bool may_change = is_product_code(env.checks, path);
    (may_change ? code : tests) += text;
    if (may_change && !has(outline.files, path)) outline.files.push_back(path);
  }
  outline.text = fmt::format("{}{}This fails:\n{}\n", code, tests, gist_of_failure(red.text));
  outline.leads = red.text + code_at_failures(red.shown, files);
  for (const auto& [diff, verdict] : job.earlier) {
    if (diff.empty()) continue;
    outline.earlier =
        fmt::format("This change was tried, and is wrong:\n{}{}\n",
                    fenced(head_and_tail(diff.substr(std::min(diff.find("@@"), diff.size())), 1500), "diff"),
                    verdict.detail.empty() ? verdict.reason + "\n" : gist_of_failure(verdict.detail));
  }
  for (std::string* text : {&outline.task, &outline.text, &outline.earlier})
    *text = printable(job.snapshot.secrets.mask(*text));
  return outline;
}

}  // namespace korun::lanes
