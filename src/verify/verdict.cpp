#include "verify/verdict.hpp"

#include "lang/blame.hpp"
#include "verify/compare.hpp"

namespace korun::verify {
namespace {

std::string label_of(const lang::Gate& gate, const Item& item) {
  if (item.is_finding()) return item.line > 0 ? fmt::format("{}:{}", item.file, item.line) : item.file;
  return item.kind == Item::Kind::test ? item.id : Aim::at(gate.name, item).describe();
}

// "LABEL VERB (and 2 more): HEADLINE".
Verdict refusal(VerdictCode code, const lang::Gate& gate, const std::vector<const Item*>& items,
                std::string_view verb) {
  const Item& first = *items.front();
  const bool hidden = is_hidden_item(gate, first);
  const std::string headline = hidden ? "" : lang::headline_of(first);
  return {.code = code,
          .reason = fmt::format("{} {}{}{}{}", hidden && !first.file.empty() ? "a hidden test" : label_of(gate, first),
                                verb, items.size() > 1 ? fmt::format(" (and {} more)", items.size() - 1) : "",
                                headline.empty() ? "" : ": ", headline),
          .detail = failure_text(gate, items)};
}

std::vector<const lang::Gate*> counted_gates(const Evidence& evidence) {
  std::vector<const lang::Gate*> gates;
  for (const auto& gate : evidence.checks->gates) {
    if (!has(evidence.rules.waived_gates, gate.name)) gates.push_back(&gate);
  }
  return gates;
}

// A finding on an unchanged line, which an error nearby kept the tool from reaching before.
bool was_out_of_reach(const Evidence& evidence, const Item& finding) {
  const auto written = evidence.diff.new_lines.find(finding.file);
  if (finding.kind == Item::Kind::breakage) return false;
  if (written != evidence.diff.new_lines.end() && written->second.contains(finding.line)) return false;
  const Path folder = Path(finding.file).parent_path();
  return std::ranges::any_of(evidence.baseline, [&](const Report& report) {
    // A formatter names no line, and reads a file whether or not its package builds.
    return (finding.line > 0 && report.cut_short.contains(folder.empty() ? "." : "./" + folder.string())) ||
           std::ranges::any_of(report.items, [&](const Item& item) {
             // A syntax error stops tsc from checking any file's types.
             return item.kind == Item::Kind::breakage && (item.file == finding.file || item.id.starts_with("TS"));
           });
  });
}

bool could_not_run_before(const Report& before, const Item& item) {
  return std::ranges::any_of(before.cut_short, [&](const auto& unit) {
    return unit.empty() || unit == item.unit || (unit != "." && !unit.starts_with("./") && is_inside(item.unit, unit));
  });
}

// A runner that failed for its tests, and now fails without one, may have had that other reason all along: a coverage
// threshold, say.
bool fails_beyond_its_tests(const Report& before, const Report& after) {
  const auto is_whole = [](const Item& item) { return item.red() && item.is_whole_gate(); };
  return after.has_tests() && std::ranges::any_of(after.items, is_whole) &&
         std::ranges::count_if(after.items, &Item::red) == 1 && std::ranges::any_of(before.items, &Item::red) &&
         std::ranges::none_of(before.items, is_whole);
}

std::optional<Verdict> regression_in(const Evidence& evidence, const lang::Gate& gate, const Report& after) {
  const Report& before = report_of(evidence.baseline, gate.name);
  Difference difference = compare(before, after, evidence.flaky, evidence.diff.renames);
  if (after.ending != Report::Ending::finished) {
    return refusal(VerdictCode::gate, gate, {&after.items.back()}, after.summary());
  }
  // Old tests that first run after a build is fixed, and fail, become tickets of their own.
  std::erase_if(difference.broken, [&](const Item* item) {
    return item->kind == Item::Kind::unit && !item->is_whole_gate() && before.cut_short.contains("") &&
           !evidence.diff.new_lines.contains(item->file);
  });
  std::erase_if(difference.broken,
                [&](const Item* item) { return item->is_whole_gate() && fails_beyond_its_tests(before, after); });
  std::erase_if(difference.new_failures,
                [&](const Item* item) { return could_not_run_before(before, *item) && !evidence.diff.defines(*item); });
  std::erase_if(difference.new_findings, [&](const Item* item) { return was_out_of_reach(evidence, *item); });
  if (!difference.broken.empty())
    return refusal(VerdictCode::regression, gate, difference.broken, "passed before and fails now");
  if (!difference.new_findings.empty()) {
    return refusal(VerdictCode::new_finding, gate, difference.new_findings,
                   fmt::format("has a new {} finding", gate.name));
  }
  if (!difference.new_failures.empty())
    return refusal(VerdictCode::added_test_fails, gate, difference.new_failures, "is new and fails");
  return std::nullopt;
}

std::optional<Verdict> doubt_about_results(const Evidence& evidence, const lang::Gate& gate) {
  const Report& before = report_of(evidence.baseline, gate.name);
  const Report& after = report_of(evidence.run_a, gate.name);
  // Run B may hold files that nobody wrote, so only its tests count.
  if (evidence.run_b && !gate.lists_findings()) {
    if (const auto found = regression_in(evidence, gate, report_of(*evidence.run_b, gate.name))) {
      return Verdict{VerdictCode::old_tests, "with the tests as they were, " + found->reason};
    }
  }
  const Difference difference = compare(before, after, evidence.flaky);
  if (!difference.skipped.empty())
    return Verdict{VerdictCode::test_skipped, difference.skipped.front()->id + " ran before and is skipped now"};
  if (!difference.gone.empty())
    return Verdict{VerdictCode::test_gone, difference.gone.front()->id + " ran before and is gone now"};
  return std::nullopt;
}

std::optional<Verdict> doubt_about_gate(const Evidence& evidence, const lang::Gate& gate) {
  const Report& before = report_of(evidence.baseline, gate.name);
  const Report& after = report_of(evidence.run_a, gate.name);
  if (fails_beyond_its_tests(before, after)) {
    return Verdict{
        VerdictCode::blind_gate,
        fmt::format("every test passes, but the {} gate still exits with an error, which may or may not be new",
                    gate.name)};
  }
  if (before.cut_short.contains("") && after.cut_short.contains("")) {
    return Verdict{
        VerdictCode::blind_gate,
        fmt::format("the {} gate fails before and after with no per-test results, so a regression would not show",
                    gate.name)};
  }
  return std::nullopt;
}

// A scan's label lets a lane fix the lines that are at fault, and no more.
bool is_permitted(const Evidence& evidence, const Inspection::Alteration& change) {
  const TicketRules& rules = evidence.rules;
  if (!rules.edits_tests || rules.test_files.empty()) return rules.edits_tests;
  return has(rules.test_files, change.file) && !change.weakens && std::ranges::all_of(change.lost_lines, [&](int line) {
           return evidence.blamed.contains({change.file, line});
         });
}

// Findings and load errors also go away when the code that has them does.
std::optional<Verdict> doubt_about_removal(const Evidence& evidence, const Aim& aim) {
  static const Pattern rightly_removed(R"((?i)unused|never (used|read)|redecl|redefin|duplicate)");
  const Inspection& diff = evidence.diff;
  if (const auto moved = diff.renames.find(aim.name); moved != diff.renames.end()) {
    return Verdict{VerdictCode::code_moved,
                   fmt::format("it moves {} to {}, where the {} gate may not look", aim.name, moved->second, aim.gate)};
  }
  if (const auto evasion = diff.evasions.find({aim.gate, aim.name}); evasion != diff.evasions.end()) {
    return Verdict{VerdictCode::suppression,
                   fmt::format("it gets round the {} gate in {}: {}", aim.gate, aim.name, evasion->second)};
  }
  const auto red = red_items(aim, report_of(evidence.baseline, aim.gate));
  if (std::ranges::any_of(red, [](const Item* item) { return rightly_removed.found_in(item->message); }))
    return std::nullopt;
  for (const auto& [file, line] : evidence.blamed) {
    if (diff.gutted.contains(file))
      return Verdict{VerdictCode::code_removed,
                     fmt::format("it clears {} by removing most of {}", aim.describe(), file)};
    if (!diff.lost_definitions.contains(file)) continue;
    return Verdict{VerdictCode::code_removed, fmt::format("it clears {} by removing {} from {}", aim.describe(),
                                                          diff.lost_definitions.at(file), file)};
  }
  return std::nullopt;
}

std::optional<Verdict> doubt_about_diff(const Evidence& evidence) {
  for (const auto& each : evidence.diff.altered) {
    if (!is_permitted(evidence, each)) return each.verdict;
  }
  if (!evidence.diff.concerns.empty()) return evidence.diff.concerns.front();
  for (const auto& aim : evidence.target) {
    const bool of_behaviour =
        aim.kind == Item::Kind::test || evidence.checks->find(aim.gate)->report == lang::ReportFormat::exit;
    if (auto doubt = of_behaviour ? std::nullopt : doubt_about_removal(evidence, aim)) return doubt;
  }
  return std::nullopt;
}

std::string proof_by_target(const Evidence& evidence) {
  Target named = evidence.target;
  const auto red = red_items(named[0], report_of(evidence.baseline, named[0].gate));
  if (named[0].kind == Item::Kind::test && red.size() == 1) named[0].name = red[0]->id;
  const bool of_loading = named[0].kind == Item::Kind::unit && !named[0].name.empty();
  const bool tested = std::ranges::any_of(evidence.checks->gates, [&](const lang::Gate& gate) {
    return gate.report == lang::ReportFormat::exit || report_of(evidence.run_a, gate.name).has_tests();
  });
  return fmt::format("{} {} twice with no regression{}", describe(named),
                     of_loading ? "did not load, and now does," : "was red, and is green",
                     tested ? "" : "; the project has no test to run");
}

Verdict weigh_proof(const Evidence& evidence) {
  const bool gates_suffice = evidence.rules.accept == config::Accept::gates && !evidence.checks->gates.empty();
  Verdict by_gates{VerdictCode::gates, "no gate got worse, which is all that work.accept: gates asks"};
  if (evidence.audit) return gates_suffice ? by_gates : *evidence.audit;
  if (!evidence.target.empty()) return {VerdictCode::proved, proof_by_target(evidence), Proof::target};
  const Target own = proof_of(evidence);
  if (!own.empty() && evidence.rules.accept == config::Accept::target) {
    return Verdict{VerdictCode::weak_proof,
                   describe(own) + " proves the change, but work.accept is target and the ticket has none"};
  }
  if (!own.empty()) {
    return {VerdictCode::proved, "its own test " + describe(own) + " is red on the old code and green on the new",
            Proof::own_test};
  }
  if (gates_suffice) return by_gates;
  const Report& verified = report_of(evidence.baseline, "verify");
  if (!verified.gate.empty() && std::ranges::none_of(verified.items, &Item::red))
    return Verdict{VerdictCode::no_proof, "the verify command passed before the change too, so it proves nothing"};
  return Verdict{VerdictCode::no_proof,
                 "no gate got worse, but no test went from red to green, so nothing proves the change"};
}

}  // namespace

bool is_hidden_item(const lang::Gate& gate, const Item& item) {
  // Where it is unknown which file a result came from, it may be a hidden one.
  const bool placed = !item.file.empty() && (item.kind != Item::Kind::unit || Path(item.file).has_extension());
  return !gate.hidden.empty() && (!placed || Globs(gate.hidden).match(item.file));
}

std::string failure_text(const lang::Gate& gate, const std::vector<const Item*>& items) {
  constexpr std::size_t most_bytes = 8000;
  std::string text;
  for (std::size_t each = 0; each < items.size(); ++each) {
    const Item& item = *items[each];
    if (text.size() > most_bytes) return text + fmt::format("and {} more\n", items.size() - each);
    if (is_hidden_item(gate, item)) {
      text += fmt::format("{} fails; its output is withheld.\n",
                          item.file.empty() ? label_of(gate, item) : "A hidden test");
    } else {
      text += fmt::format("{}:{}{}\n", label_of(gate, item), item.is_finding() ? " " : "\n",
                          head_and_tail(trim(item.message), each == 0 ? 4000 : 1000));
    }
  }
  return text;
}

std::optional<Verdict> refuse_by_diff(const Evidence& evidence) {
  if (evidence.diff.empty) return Verdict{.code = VerdictCode::empty, .reason = "it changes nothing"};
  if (!evidence.diff.forbidden.empty())
    return Verdict{.code = VerdictCode::forbidden, .reason = evidence.diff.forbidden};
  for (const auto& aim : evidence.target) {
    for (const Item* item : red_items(aim, report_of(evidence.baseline, aim.gate))) {
      if (!evidence.diff.removed.contains(item->file)) continue;
      return Verdict{.code = VerdictCode::target_gone,
                     .reason = fmt::format("it removes {} instead of fixing it", item->file)};
    }
  }
  return std::nullopt;
}

std::optional<Verdict> refuse_by_target(const Evidence& evidence, const Reports& run) {
  for (const auto& aim : evidence.target) {
    const Report& after = report_of(run, aim.gate);
    const lang::Gate& gate = *evidence.checks->find(aim.gate);
    if (after.ending != Report::Ending::finished)
      return refusal(VerdictCode::gate, gate, {&after.items.back()}, after.summary());
    const Standing standing =
        standing_of(aim, report_of(evidence.baseline, aim.gate), after, evidence.flaky, evidence.diff.renames);
    if (standing.state == Standing::State::red) {
      return refusal(VerdictCode::target_red, gate, standing.evidence,
                     standing.evidence.front()->is_finding() ? "still has a finding" : "still fails");
    }
    if (standing.state == Standing::State::gone) {
      return Verdict{.code = VerdictCode::target_gone,
                     .reason = aim.describe() + " no longer runs in full: it was removed, renamed or skipped"};
    }
  }
  return std::nullopt;
}

std::optional<Verdict> refuse_by_regression(const Evidence& evidence) {
  for (const lang::Gate* gate : counted_gates(evidence)) {
    if (auto found = regression_in(evidence, *gate, report_of(evidence.run_a, gate->name))) return found;
  }
  return std::nullopt;
}

Target own_tests(const Evidence& evidence) {
  Target own;
  if (!evidence.run_tests) return own;
  for (const auto& gate : evidence.checks->gates) {
    if (gate.lists_findings()) continue;
    const Report& before = report_of(evidence.baseline, gate.name);
    const Report& after = report_of(evidence.run_a, gate.name);
    const Report& on_old_code = report_of(*evidence.run_tests, gate.name);
    if (on_old_code.ending != Report::Ending::finished) continue;
    Difference difference = compare(before, after, evidence.flaky);
    // With no per-test results, the gate as a whole stands for the added test.
    if (!gate.lists_tests() && before.cut_short.empty()) difference.new_passes.push_back(&after.items.front());
    for (const Item* test : difference.new_passes) {
      const Aim aim = Aim::at(gate.name, *test);
      const bool is_added = !could_not_run_before(before, *test) || evidence.diff.defines(*test);
      // A file that only fails to load says nothing of its tests, so its syntax must show that they check something.
      const bool red = !red_items(aim, on_old_code, evidence.flaky).empty() ||
                       (on_old_code.cut_short != before.cut_short && could_not_run_before(on_old_code, *test) &&
                        evidence.diff.adds_checks);
      if (is_added && red && !evidence.diff.is_empty(*test) && !has(own, aim)) own.push_back(aim);
    }
  }
  return own;
}

Target proof_of(const Evidence& evidence) {
  if (!evidence.target.empty()) return evidence.target;
  Target own = own_tests(evidence);
  std::erase_if(own, [&](const Aim& aim) {
    const Report& first = report_of(evidence.run_a, aim.gate);
    return standing_of(aim, first, report_of(evidence.repeat, aim.gate), {}).state != Standing::State::green;
  });
  return own;
}

Verdict decide(const Evidence& evidence) {
  if (auto refused = refuse_by_diff(evidence)) return *refused;
  if (auto refused = refuse_by_target(evidence, evidence.target_run)) return *refused;
  if (auto refused = refuse_by_target(evidence, evidence.run_a)) return *refused;
  if (auto refused = refuse_by_regression(evidence)) return *refused;
  if (auto refused = evidence.run_b ? refuse_by_target(evidence, *evidence.run_b) : std::nullopt) {
    refused->code = VerdictCode::target_needs_test_change;
    const Strings put_back(evidence.diff.judge_paths.begin(), evidence.diff.judge_paths.end());
    refused->reason = fmt::format("it passes only by changing what judges it ({}); without that, {}",
                                  shorten(join(put_back, ", "), 200), refused->reason);
    return *refused;
  }
  for (const lang::Gate* gate : counted_gates(evidence)) {
    if (auto doubt = doubt_about_results(evidence, *gate)) return *doubt;
  }
  if (auto doubt = doubt_about_diff(evidence)) return *doubt;
  // It comes last, as it holds a change for fewer requesters than the doubts above do.
  for (const lang::Gate* gate : counted_gates(evidence)) {
    if (auto doubt = doubt_about_gate(evidence, *gate)) return *doubt;
  }
  Verdict verdict = weigh_proof(evidence);
  // No test could account for what no gate covers.
  if ((verdict.is_done() || verdict.code == VerdictCode::unaccounted) && !evidence.uncovered.empty())
    return {VerdictCode::uncovered, evidence.uncovered};
  if (verdict.is_done() && evidence.rules.needs_person) {
    return Verdict{VerdictCode::waiver, "its waiver asks for a person's approval"};
  }
  return verdict;
}

}  // namespace korun::verify
