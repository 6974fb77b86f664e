#include "chat/failures.hpp"

#include "lang/blame.hpp"
#include "run/lanes/excerpts.hpp"
#include "verify/baseline.hpp"
#include "verify/gate_results.hpp"

namespace korun::chat {
namespace {

bool serves(const lang::Gate& gate, const Concern& concern) {
  static const std::map<std::string, Strings, std::less<>> gates_of = {
      {"build", {"build", "types"}}, {"lint", {"lint", "vet", "format"}}, {"test", {"test", "tests", "ci"}}};
  if (!gates_of.contains(concern.command) || (concern.command == "test" && gate.lists_tests())) return true;
  return has(gates_of.at(concern.command), gate.kind);
}

// Go's `dir/...` and pytest's `file::test` name that folder and that file.
Path place_named(const std::string& path) {
  const std::string place = path.substr(0, std::min(path.find("::"), path.find("...")));
  return (Path(place) / "").lexically_normal().parent_path();
}

bool lies_in(const Item& item, const Strings& paths, const workspace::ProjectFiles& files) {
  std::vector<lang::Location> locations = lang::locations_of(item, files);
  locations.push_back({item.file});
  // A whole gate that fails without saying where may fail for any file.
  if (locations.size() == 1 && item.file.empty()) return true;
  return std::ranges::any_of(paths, [&](const auto& path) {
    const Path place = place_named(path);
    return std::ranges::any_of(
        locations, [&](const lang::Location& each) { return place.empty() || is_inside(each.file, place); });
  });
}

// Findings are a task's only if it speaks of them; of the rest, those that it names, if it names any.
void keep_what_the_task_means(std::vector<std::pair<const lang::Gate*, const Item*>>& red, const std::string& task) {
  static const Pattern linting(R"((?i)\b(lint\w*|ruff|eslint|vet|tsc|type ?check\w*|type errors?|format\w*|ci)\b)");
  if (!linting.found_in(task))
    std::erase_if(red, [](const auto& each) { return each.second->kind == Item::Kind::finding; });
  const auto is_named = [&](const auto& each) {
    const Item& item = *each.second;
    const std::string name = item.name.substr(item.name.rfind(':') + 1);
    return (!item.file.empty() && task.contains(Path(item.file).filename().native())) ||
           (name.size() > 4 && task.contains(name));
  };
  if (std::ranges::any_of(red, is_named)) std::erase_if(red, std::not_fn(is_named));
}

}  // namespace

bool speaks_of_failures(const std::string& task) {
  static const Pattern failing(
      R"((?i)\b(test\w*|build|lint\w*|ci|suite)\b[^\n]{0,40}\b(fail|fails|failing|failed|broken|red)\b|)"
      R"(\b(failing|broken|red)\b[^\n]{0,20}\b(tests?|build|lint)\b|\bmake\b[^\n]{0,40}\btest[^\n]{0,40}\bpass\b|)"
      R"(\bfix (the |all )*(tests?|build|lint))");
  return failing.found_in(task);
}

Result<Failures> find_failures(const verify::ProjectEnv& env, const workspace::Snapshot& snapshot,
                               const Concern& concern, const Context& context) {
  const workspace::ProjectFiles files(env.site, snapshot.tree);
  for (const auto& path : concern.paths) {
    if (!path_exists(env.site.repository.project / place_named(path)))
      return fail(Fault::bad_input, "there is no {} in {}", path, env.site.repository.project.string());
  }
  verify::GateResults runner(env, snapshot, "", context);
  Reports reports;
  const Strings units = concern.command == "test" ? concern.paths : Strings();
  for (const auto& gate : runner.checks().gates) {
    Strings own = units;
    std::erase_if(
        own, [&](const auto& unit) { return !(Path(unit) / "").lexically_normal().native().starts_with(gate.folder); });
    if (serves(gate, concern) && (units.empty() || !own.empty()))
      reports.push_back(TRY(runner.recall(gate, snapshot.tree, 0, gate.focus == lang::Focus::paths ? own : Strings())));
  }
  if (reports.empty() && !concern.command.empty()) {
    return fail(
        Fault::bad_input, "korun knows no way to {0} this project. Name the command as gates.{1}.run in koru.yaml.",
        concern.command == "fix" ? "check" : concern.command, concern.command == "fix" ? "test" : concern.command);
  }
  if (!reports.empty()) verify::announce_reports(env, reports, context);
  std::vector<std::pair<const lang::Gate*, const Item*>> red;
  for (const auto& report : reports) {
    const lang::Gate* gate = env.checks.find(report.gate);
    const bool is_narrowed = concern.paths.empty() || (gate->focus == lang::Focus::paths && !units.empty());
    for (const auto& item : report.items) {
      if (item.red() && (is_narrowed || lies_in(item, concern.paths, files))) red.emplace_back(gate, &item);
    }
  }
  if (concern.command.empty()) keep_what_the_task_means(red, concern.task);
  Failures failures;
  std::map<const lang::Gate*, std::vector<const Item*>> by_gate;
  std::set<Aim> aims;
  for (const auto& [gate, item] : red) {
    if (aims.insert(Aim::at(gate->name, *item)).second) failures.target.push_back(Aim::at(gate->name, *item));
    by_gate[gate].push_back(item);
  }
  for (const auto& [gate, items] : by_gate) failures.text += verify::failure_text(*gate, items);
  return failures;
}

std::string after_refusal(const Candidate& candidate, bool has_target) {
  const Verdict& verdict = candidate.verdict;
  if (candidate.patch.empty()) return "No file has changed, and it still fails. Fix the code with edit_file.";
  return fmt::format("Your change was checked, and is not accepted: {}\n{}It is still in the files. {}", verdict.reason,
                     verdict.detail.empty() ? "" : lanes::fenced(head_and_tail(verdict.detail, 2500)),
                     has_target ? "Fix the code." : "Fix that, or say so if it is what the task asks for.");
}

}  // namespace korun::chat
