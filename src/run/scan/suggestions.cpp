#include "run/scan/suggestions.hpp"

#include <numeric>

#include "lang/blame.hpp"
#include "verify/setup_faults.hpp"
#include "verify/verdict.hpp"

namespace korun::scan {
namespace {

struct Red {
  const lang::Gate* gate;
  const Item* item;
  std::vector<lang::Location> locations;
};

using Cause = std::vector<Red>;

// Where many tests of one file fail among many others, they hardly have a cause each.
std::vector<Cause> joined_by_file(std::vector<Cause> causes) {
  constexpr std::size_t many = 25;
  constexpr std::ptrdiff_t many_in_a_file = 5;
  if (causes.size() <= many) return causes;
  std::map<std::pair<std::string, std::string>, std::vector<Cause*>> by_file;
  for (auto& cause : causes) {
    const Red& first = cause.front();
    if (first.item->kind == Item::Kind::test && !first.item->unit.empty())
      by_file[{first.gate->name, first.item->unit}].push_back(&cause);
  }
  for (const auto& [file, together] : by_file) {
    if (std::ssize(together) <= many_in_a_file) continue;
    for (Cause* cause : std::span(together).subspan(1)) append(*together.front(), std::exchange(*cause, {}));
  }
  std::erase_if(causes, [](const Cause& cause) { return cause.empty(); });
  return causes;
}

class Suggester {
 public:
  Suggester(const project::Checks& checks, const workspace::ProjectFiles& files, const Reports& reports)
      : checks_(checks), files_(files), roles_(checks, files, reports) {}

  // Items that share a clue, directly or through others, have one cause.
  std::vector<Cause> group(const std::vector<Red>& all) const {
    std::vector<std::size_t> leader(all.size());
    std::iota(leader.begin(), leader.end(), 0);
    const auto root = [&](std::size_t each) {
      while (leader[each] != each) each = leader[each] = leader[leader[each]];
      return each;
    };
    std::map<std::string, std::size_t> first_with;
    for (std::size_t each = 0; each < all.size(); ++each) {
      for (const auto& clue : clues_of(all[each])) {
        const auto [low, high] = std::minmax({root(each), root(first_with.emplace(clue, each).first->second)});
        leader[high] = low;
      }
    }
    std::map<std::size_t, Cause> by_root;
    for (std::size_t each = 0; each < all.size(); ++each) by_root[root(each)].push_back(all[each]);
    std::vector<Cause> causes;
    causes.reserve(by_root.size());
    for (auto& [key, cause] : by_root) causes.push_back(std::move(cause));
    return causes;
  }

  Suggestion describe_cause(const Cause& cause) const {
    Suggestion suggestion = name_cause(cause);
    // A lane could only fake the package.
    if (const std::string missing = lang::missing_module(*cause.front().item);
        verify::needs_installing(missing, checks_, files_.below(cause.front().item->folder))) {
      suggestion = {
          .signal = "setup", .title = fmt::format("Install {}, which the tests need", missing), .priority = "high"};
    }
    std::set<Aim> aims;
    for (const auto& red : cause) {
      const Aim aim = Aim::at(red.gate->name, *red.item);
      if (aims.insert(aim).second) suggestion.target.push_back(aim);
      if (red.locations.empty() || verify::is_hidden_item(*red.gate, *red.item) || suggestion.files.size() >= 10)
        continue;
      if (!has(suggestion.files, red.locations.front().file)) suggestion.files.push_back(red.locations.front().file);
    }
    for (const auto& gate : checks_.gates) {
      std::vector<const Item*> items;
      for (const auto& red : cause) {
        if (red.gate == &gate) items.push_back(red.item);
      }
      suggestion.description += verify::failure_text(gate, items);
    }
    suggestion.description = head_and_tail(trim(suggestion.description), 2000);
    suggestion.title = shorten(printable(suggestion.title), 120);
    if (std::ranges::any_of(cause, [&](const Red& red) { return is_fault_of_test(red); })) {
      suggestion.labels.emplace_back("edits-tests");
    }
    return suggestion;
  }

 private:
  bool is_code(const lang::Location& location) const {
    return roles_.role_of(location.file) == verify::JudgeFiles::Role::code;
  }

  Strings clues_of(const Red& red) const {
    const Item& item = *red.item;
    // go vet repeats the compiler's errors for each package that imports the broken one.
    if (item.is_finding()) {
      return {(item.kind == Item::Kind::breakage ? "broken " : "findings ") + item.file,
              fmt::format("says {} {}", item.file, item.id)};
    }
    Strings clues = {fmt::format("item {} {}", item.file.empty() ? red.gate->name : "", item.name)};
    const std::string headline = lang::headline_of(item);
    if (const std::string missing = lang::missing_module(item); !missing.empty()) clues.push_back("missing " + missing);
    if (headline.starts_with("ImportError")) clues.push_back(headline);
    if (red.locations.empty()) return clues;
    const lang::Location& culprit = red.locations.front();
    if (item.kind == Item::Kind::test) {
      if (is_code(culprit) || item.errored)
        clues.push_back(fmt::format("raised {}:{} {}", culprit.file, culprit.line, headline));
      if (headline.contains("SyntaxError")) clues.push_back("broken " + culprit.file);
    } else if (red.gate->report == lang::ReportFormat::go) {
      // A package builds only when all its files do.
      for (const auto& each : red.locations) clues.push_back("broken " + each.file);
    } else if (red.gate->lists_tests()) {
      clues.push_back("broken " + culprit.file);
    }
    return clues;
  }

  // A test that wants something the code lacks may be right, so only what no change of the code could fix counts.
  bool is_fault_of_test(const Red& red) const {
    static const Pattern own_fault(
        R"(SyntaxError|IndentationError|TabError|NameError: name|syntax error|and not used|expected .*found|Transform failed)");
    static const Pattern about_imports(R"(provide an export)");
    if (red.locations.empty() || is_code(red.locations.front())) return false;
    const Item& item = *red.item;
    if (item.kind == Item::Kind::finding) return true;
    if (item.kind == Item::Kind::test)
      return lang::headline_of(item).starts_with("NameError: name") ||
             lang::headline_of(item).starts_with("ReferenceError");
    const std::string missing = lang::missing_module(item);
    if (missing.empty()) {
      const std::string headline = lang::headline_of(item);
      return (own_fault.found_in(headline) && !about_imports.found_in(headline)) ||
             (item.is_finding() && red.gate->kind != "vet");
    }
    // An import of nothing that the file goes on to use.
    const std::string text = files_.read(red.locations.front().file);
    return !verify::is_own_module(missing, files_.below(item.folder)) && text.find(missing) == text.rfind(missing) &&
           !text.contains("from " + missing) && text.contains("import " + missing) && !text.contains(missing + " as ");
  }

  static Suggestion name_cause(const Cause& cause) {
    const auto broken = std::ranges::find_if(cause, [](const Red& red) { return red.item->kind != Item::Kind::test; });
    const Red& lead = broken == cause.end() ? cause.front() : *broken;
    const Item& item = *lead.item;
    const bool hidden = verify::is_hidden_item(*lead.gate, item);
    if (item.kind == Item::Kind::finding) {
      const bool only_format =
          std::ranges::all_of(cause, [](const Red& red) { return red.gate->report == lang::ReportFormat::files; });
      return {.signal = "lint",
              .title = only_format ? "Format " + item.file
                                   : fmt::format("Fix {} in {}", count_of(cause.size(), "finding"), item.file),
              .priority = "normal",
              .labels = {"lint"}};
    }
    if (item.kind == Item::Kind::test) {
      std::set<std::string_view> names;
      for (const auto& red : cause) names.insert(red.item->name);
      const std::string others = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
      const std::string& name = cause.size() == 1 ? item.id : item.name;
      return {.signal = "test",
              .title = fmt::format("Fix failing test {}{}", name, others),
              .priority = "high",
              .labels = {"bug"}};
    }
    if (!lead.gate->lists_tests() && item.is_whole_gate()) {
      return {.signal = "gate",
              .title = fmt::format("Make `{}` pass", lead.gate->tool),
              .priority = "high",
              .labels = {"bug"}};
    }
    const std::string place =
        lead.locations.empty() ? Aim::at(lead.gate->name, item).describe() : lead.locations.front().file;
    return {.signal = "build",
            .title =
                hidden ? "Make the tests load" : fmt::format("Fix the error in {}: {}", place, lang::headline_of(item)),
            .priority = "critical",
            .labels = {"bug", "ci"}};
  }

  const project::Checks& checks_;
  const workspace::ProjectFiles& files_;
  verify::JudgeFiles roles_;
};

}  // namespace

std::ptrdiff_t urgency_of(const Suggestion& suggestion) {
  constexpr std::array priorities = {"critical", "high", "normal"};
  return std::ranges::find(priorities, suggestion.priority) - priorities.begin();
}

std::vector<Suggestion> suggest(const project::Checks& checks, const workspace::ProjectFiles& files,
                                const Reports& reports, const Flaky& flaky) {
  std::vector<Red> all;
  for (const auto& report : reports) {
    if (!report.fault.empty()) continue;
    const lang::Gate* gate = checks.find(report.gate);
    for (const auto& item : report.items) {
      // Failing tests lower the coverage, so it is no problem of its own until they pass.
      const bool is_threshold = item.is_finding() && report.lists_tests;
      if (!item.red() || !item.lacks.empty() || is_threshold || flaky.contains({report.gate, item.id})) continue;
      if (gate->files_tickets_for(item.file)) all.push_back({gate, &item, lang::locations_of(item, files)});
    }
  }
  const Suggester suggester(checks, files, reports);
  std::vector<Suggestion> suggestions;
  for (const auto& cause : joined_by_file(suggester.group(all))) suggestions.push_back(suggester.describe_cause(cause));
  std::ranges::stable_sort(suggestions, {}, urgency_of);
  return suggestions;
}

Suggestion flaky_suggestion(const std::string& gate, const std::string& test) {
  const std::string name = test.empty() ? fmt::format("the {} gate", gate) : test;
  return {.signal = "flaky",
          .title = shorten(fmt::format("Make {} reliable", name), 120),
          .description = fmt::format("{} both passed and failed on the same code. Until this ticket is closed, its "
                                     "results decide nothing.",
                                     name),
          .priority = "low",
          .labels = {"flaky", "edits-tests"}};
}

}  // namespace korun::scan
