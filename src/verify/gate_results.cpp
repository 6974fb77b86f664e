#include "verify/gate_results.hpp"

#include "project/layers.hpp"
#include "verify/compare.hpp"
#include "verify/job.hpp"

namespace korun::verify {
namespace {

std::string memory_key(const lang::Gate& gate, const workspace::Tree& tree, int nth, const Strings& units) {
  return dump_json({hex_of(tree.id()), nth, gate.name, gate.run, units});
}

}  // namespace

GateResults::GateResults(const ProjectEnv& env, const workspace::Snapshot& snapshot, const std::string& verify,
                         const Context& context)
    : env_(env), snapshot_(snapshot), checks_(env.checks), runner_(env.make_runner(env, snapshot, context)) {
  env.memory.make_room_for(checks_.gates.size());
  if (verify.empty()) return;
  lang::Gate gate = project::own_gate("verify", verify);
  // It most likely runs some of the same tests, and needs what they do.
  for (const auto& tests : checks_.gates) {
    if (tests.name != tests.folder + "test") continue;
    gate.access.add(tests.access);
    gate.timeout = tests.folder.empty() ? tests.timeout : std::max(gate.timeout, tests.timeout);
    append(gate.hidden, tests.hidden);
  }
  checks_.gates.push_back(std::move(gate));
}

void GateResults::leave_out_faulty(const Reports& baseline, const Target& target) {
  std::erase_if(checks_.gates, [&](const lang::Gate& gate) {
    return !report_of(baseline, gate.name).fault.empty() &&
           std::ranges::find(target, gate.name, &Aim::gate) == target.end();
  });
}

Result<Report> GateResults::run(const lang::Gate& gate, const workspace::Tree& tree, const Strings& units) {
  lang::Gate filled = gate;
  if (gate.name == "verify") filled.run = with_changed_files(gate.run, env_.site.repository, snapshot_.tree, tree);
  return runner_->run(filled, tree, gate.focus == lang::Focus::none ? Strings() : units);
}

Result<Report> GateResults::recall(const lang::Gate& gate, const workspace::Tree& tree, int nth, const Strings& units) {
  return env_.memory.recall(memory_key(gate, tree, nth, units), [&] { return run(gate, tree, units); });
}

Result<Reports> GateResults::recall_all(const workspace::Tree& tree) {
  Reports reports;
  for (const auto& gate : checks_.gates) reports.push_back(TRY(recall(gate, tree)));
  return reports;
}

void GateResults::remember(const lang::Gate& gate, const workspace::Tree& tree, const Report& report) const {
  env_.memory.remember(memory_key(gate, tree, 0, {}), report);
}

Result<bool> GateResults::is_steady(const lang::Gate& gate, const Target& aims, int times) {
  constexpr int whole_runs = 3;
  const Report first = TRY(recall(gate, snapshot_.tree));
  bool steady = true;
  for (int nth = 1; nth <= times && steady; ++nth) {
    const Report again = TRY(recall(gate, snapshot_.tree, nth, units_of(aims, gate, first)));
    steady = std::ranges::all_of(
        aims, [&](const Aim& aim) { return red_items(aim, again).size() == red_items(aim, first).size(); });
  }
  // A test that needs the others may differ when run alone, so only whole runs can show that it is flaky.
  for (int nth = 1; nth <= whole_runs && !steady; ++nth) {
    env_.memory.add_flaky(disagreements(first, TRY(recall(gate, snapshot_.tree, nth))));
  }
  return steady;
}

Strings units_of(const Target& target, const lang::Gate& gate, const Report& report) {
  std::set<std::string> units;
  for (const auto& aim : target) {
    if (aim.gate != gate.name) continue;
    for (const auto& item : report.items) {
      if (aim.covers(item)) units.insert(item.unit);
    }
  }
  return gate.focus == lang::Focus::none || units.contains("") || units.size() > 50
             ? Strings()
             : Strings(units.begin(), units.end());
}

}  // namespace korun::verify
