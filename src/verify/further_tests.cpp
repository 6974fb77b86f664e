#include "verify/further_tests.hpp"

#include "lang/blame.hpp"
#include "verify/accounting/ticket_words.hpp"
#include "verify/compare.hpp"
#include "verify/gate_results.hpp"

namespace korun::verify {

Result<std::optional<Verdict>> fails_further_tests(const ProjectEnv& env, const Job& job, const Baseline& baseline,
                                                   const Patch& change, Patch written, const Context& context) {
  const workspace::ObjectStore& objects = env.site.objects;
  const JudgeFiles judge_files(env.checks, {env.site, job.snapshot.tree}, baseline.reports);
  std::erase_if(written, [&](const Change& each) {
    return each.before ||
           judge_files.role_of(workspace::in_project(env.site.repository, each.path)) != JudgeFiles::Role::tests;
  });
  std::string source;
  for (const auto& each : written) source += TRY(text_of_blob(env.site, each.after));
  TicketWords words;
  words.add(job.title + "\n" + job.text);
  if (written.empty() || (!words.empty() && !words.occur_in(source))) return std::nullopt;
  const workspace::Tree with_change = TRY(TRY(job.snapshot.tree.with(objects, change)).with(objects, written));
  const workspace::Tree without = TRY(job.snapshot.tree.with(objects, written));
  GateResults results(env, job.snapshot, "", context);
  for (const auto& gate : env.checks.gates) {
    const Report& before = report_of(baseline.reports, gate.name);
    if (!gate.lists_tests() || !before.fault.empty()) continue;
    const Report after = TRY(results.run(gate, with_change));
    auto failed = compare(before, after, env.memory.flaky()).new_failures;
    std::erase_if(failed, [](const Item* item) { return lang::lacks_a_name(*item); });
    if (failed.empty()) continue;
    const Report on_old_code = TRY(results.run(gate, without));
    std::erase_if(failed, [&](const Item* item) {
      return standing_of(Aim::at(gate.name, *item), after, on_old_code, {}).state != Standing::State::red;
    });
    if (failed.empty()) continue;
    return Verdict{
        .reason = is_hidden_item(gate, *failed[0]) ? "its output is withheld" : lang::headline_of(*failed[0]),
        .detail = failure_text(gate, failed)};
  }
  return std::nullopt;
}

}  // namespace korun::verify
