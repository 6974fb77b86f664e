#include "verify/test_edits.hpp"

#include <numeric>
#include <ranges>

#include "verify/test_additions.hpp"

namespace korun::verify {
namespace {

std::string start_of(const lang::SyntaxNode& node) { return shorten(first_line(node.text), 80); }

std::string test_named(const lang::SyntaxNode& test) {
  return test.name.empty() ? "a test" : "the test " + shorten(first_line(test.name), 120);
}

std::vector<int> lines_from(std::size_t first, std::size_t end) {
  std::vector<int> lines(end - first);
  std::iota(lines.begin(), lines.end(), static_cast<int>(first) + 1);
  return lines;
}

// Null if the edit is outside every test.
const lang::SyntaxNode* test_around(const lang::SyntaxEdit& edit) {
  const auto found =
      std::ranges::find_if(edit.parents, [](const lang::SyntaxNode* each) { return each->is(lang::Role::test); });
  return found == edit.parents.end() ? nullptr : *found;
}

void note_new_tests(const lang::SyntaxNode& added, Inspection& found) {
  added.walk([&](const lang::SyntaxNode& node) {
    if (!node.is(lang::Role::test) || node.name.empty()) return true;
    const auto bodies = node.find(lang::Role::body);
    // In JavaScript a test is itself a call, and its function may be an expression with no body.
    const bool does_something =
        bodies.empty() ? std::ranges::count(node.text, '(') > 2 : std::ranges::any_of(bodies, [](auto* body) {
          return body->contains(lang::Role::call) || body->contains(lang::Role::assertion);
        });
    found.new_tests.emplace(node.name);
    if (!does_something) found.empty_tests.emplace(node.name);
    found.adds_checks = found.adds_checks || does_something;
    return true;
  });
}

void inspect_addition(const lang::SyntaxEdit& edit, Addition kind, const std::string& path, Inspection& found) {
  const lang::SyntaxNode& added = *edit.after;
  note_new_tests(added, found);
  if (kind == Addition::check && !added.is(lang::Role::test)) found.adds_checks = true;
  if (kind == Addition::check || kind == Addition::harmless) return;
  const lang::SyntaxNode* test = test_around(edit);
  const std::string reason =
      test != nullptr && kind != Addition::hook ? fmt::format("it alters {} in {}", test_named(*test), path)
      : kind == Addition::redefines && added.is(lang::Role::test)
          ? fmt::format("it redefines {} in {}", test_named(added), path)
          : fmt::format("it adds to {} what can change how its old tests run: {}", path, start_of(added));
  // A name that was undefined is rightly defined or imported, and a call rightly gets the argument that it lacked.
  const bool is_a_fix = kind != Addition::hook && !added.is(lang::Role::test) && !added.contains(lang::Role::escape) &&
                        (!added.binds.empty() || (added.is_token && !edit.parents.back()->is(lang::Role::body)));
  found.altered.push_back({{VerdictCode::test_altered, reason}, path, !is_a_fix});
}

void inspect_loss(const lang::SyntaxEdit& edit, const std::string& path, Inspection& found) {
  const lang::SyntaxNode& lost = *edit.before;
  // The tests that needed it no longer pass.
  if (lost.is(lang::Role::import) && edit.after == nullptr) return;
  if (const auto tests = lost.find(lang::Role::test); !tests.empty()) {
    found.concerns.push_back(
        {VerdictCode::test_gone, fmt::format("it removes {} from {}", test_named(*tests[0]), path)});
    return;
  }
  const lang::SyntaxNode* test = test_around(edit);
  const std::string reason =
      test != nullptr ? fmt::format("it alters {} in {}", test_named(*test), path)
                      : fmt::format("it changes line {} of {}, which tests rely on", lost.first_line + 1, path);
  found.altered.push_back({{VerdictCode::test_altered, reason},
                           path,
                           lost.contains(lang::Role::assertion),
                           lines_from(lost.first_line, lost.end_line)});
}

Verdict unparsed(const std::string& path, std::size_t line, std::string_view when) {
  return {VerdictCode::unparsed,
          fmt::format("{} holds tests, and korun cannot parse its line {} {} the change", path, line, when)};
}

// The tree of a broken file is a guess, so its words are compared. Fixing a syntax error changes few of those, if any.
void inspect_broken_file(const SourceEdit& edit, Inspection& found) {
  struct Line {
    std::size_t number;
    std::string words;
    bool operator==(const Line& other) const { return words == other.words; }
  };
  const auto lines_of = [](std::string_view text) {
    static const Pattern punctuation(R"([\s"'`,;:(){}\[\]]+)");
    std::vector<Line> lines;
    std::size_t number = 0;
    for (const auto line : split_lines(text)) lines.push_back({++number, punctuation.replace_all(line, "")});
    std::erase_if(lines, [](const Line& line) { return line.words.empty(); });
    return lines;
  };
  auto before = lines_of(edit.before.text());
  auto after = lines_of(edit.after.text());
  for (int end = 0; end < 2; ++end) {
    const auto [old_rest, new_rest] = std::ranges::mismatch(before, after);
    before.erase(before.begin(), old_rest);
    after.erase(after.begin(), new_rest);
    std::ranges::reverse(before);
    std::ranges::reverse(after);
  }
  Inspection::Alteration change{unparsed(edit.path, *edit.before.error_line(), "before"), edit.path,
                                after.size() > before.size()};
  for (const auto& line : before) change.lost_lines.push_back(static_cast<int>(line.number));
  found.altered.push_back(std::move(change));
}

}  // namespace

Strings bases_of(const lang::SyntaxNode& type) {
  const auto list = std::ranges::find_if(type.children, [](const auto& child) { return child.is(lang::Role::bases); });
  const lang::Names names = list == type.children.end() ? lang::Names() : names_in(*list);
  return {names.begin(), names.end()};
}

std::vector<AddedMember> inspect_tests(const SourceEdit& edit, Inspection& found) {
  const auto error = edit.after.error_line();
  if (error) found.concerns.push_back(unparsed(edit.path, *error, "after"));
  if (!error && edit.before.error_line()) inspect_broken_file(edit, found);
  if (error || edit.before.error_line()) return {};
  const AdditionRules rules(edit.before);
  std::vector<AddedMember> members;
  for (const auto& each : edits_between(edit.before.root(), edit.after.root())) {
    if (each.before != nullptr) {
      inspect_loss(each, edit.path, found);
      continue;
    }
    inspect_addition(each, rules.classify(each), edit.path, found);
    const Strings bases = each.parents.size() > 1 ? bases_of(*each.parents.rbegin()[1]) : Strings();
    if (!bases.empty() && !each.after->binds.empty())
      members.push_back({std::string(each.after->binds[0].name), bases});
  }
  return members;
}

std::optional<Strings> added_fixtures(const SourceEdit& edit) {
  if (edit.before.error_line() || edit.after.error_line()) return std::nullopt;
  const AdditionRules rules(edit.before);
  Strings names;
  for (const auto& each : lang::edits_between(edit.before.root(), edit.after.root())) {
    if (each.after == nullptr && each.before->is(lang::Role::import)) continue;
    if (each.before != nullptr || each.after->is(lang::Role::hook) || rules.classify(each) != Addition::harmless ||
        !each.after->is(lang::Role::import, lang::Role::function, lang::Role::type, lang::Role::constant))
      return std::nullopt;
    if (each.after->is(lang::Role::function)) names.emplace_back(each.after->name);
  }
  return names;
}

void inspect_generated_tests(const SourceEdit& edit, const lang::Names& reported, Inspection& found) {
  const auto suspects_in = [&](const lang::Syntax& syntax) {
    std::map<std::size_t, std::string_view> suspects;  // by hash
    syntax.root().walk([&](const lang::SyntaxNode& node) {
      const bool has_attribute =
          node.is(lang::Role::function) && node.is(lang::Role::is_private) && node.children[0].is(lang::Role::prefix);
      if (node.is(lang::Role::test_code)) return false;
      for (const auto name : node.is(lang::Role::call) ? lang::names_in(node)
                             : has_attribute           ? lang::Names{node.name}
                                                       : lang::Names()) {
        if (reported.contains(name)) suspects.emplace(node.hash, name);
      }
      return !node.is(lang::Role::function, lang::Role::call);
    });
    return suspects;
  };
  const auto kept = suspects_in(edit.after);
  for (const auto& [hash, name] : suspects_in(edit.before)) {
    if (kept.contains(hash)) continue;
    const std::string reason =
        fmt::format("it changes what makes the test {} in {}, which korun cannot read", name, edit.path);
    found.altered.push_back({{VerdictCode::unparsed, reason}, edit.path, true});
  }
}

}  // namespace korun::verify
