// Compares the tests that korun finds by syntax in a project with those that its gates report, and tries to get an
// altered test past korun in each file that has any. Then it says of each patch whether its diff alone would be held.
// Usage: bench_syntax FOLDER [PATCH...]
#include "project/project.hpp"
#include "run/queue/session.hpp"
#include "verify/baseline.hpp"
#include "workspace/sandbox/overlays.hpp"

namespace korun {
namespace {

struct Found {
  std::string file;
  std::string name;
  bool is_reported = false;
};

// A runner adds groups, parameters and subtests to a test's name, and fills in a title's placeholders. It may report a
// test under another file, whose class inherits it.
bool is_name_of(const Found& test, const Item& item) {
  static const Pattern placeholder(R"(%\w|\$\{[^}]*\}|\$\w+)");
  const std::string parts = placeholder.replace_all(test.name, "\n");
  const auto holds = [&](std::string_view part) { return item.id.contains(part); };
  if (parts != test.name) return std::ranges::all_of(split(parts, '\n'), holds);
  const auto ends_so = [&](const std::string& name) { return name.ends_with(test.name); };
  return ends_so(item.name) || ends_so(item.id) || item.id.contains(test.name + "::");
}

// The text with one number changed, for each of up to `most` numbers in these nodes.
Strings with_other_numbers(const lang::Syntax& syntax, const std::vector<const lang::SyntaxNode*>& nodes,
                           std::size_t most) {
  std::vector<std::string_view> numbers;
  for (const lang::SyntaxNode* node : nodes) {
    node->walk([&](const lang::SyntaxNode& each) {
      if (each.is_token && parse_integer(each.text)) numbers.push_back(each.text);
      return true;
    });
  }
  Strings texts;
  for (std::size_t at = 0; at < numbers.size(); at += 1 + (numbers.size() / most))
    texts.emplace_back(syntax.text()).insert(numbers[at].data() - syntax.text().data(), "7");
  return texts;
}

Result<bool> is_held(const verify::InspectionRules& rules, const std::string& path, const std::string& text) {
  const std::string whole = rules.site.repository.prefix + path;
  const ObjectId id = TRY(rules.site.objects.put("blob", text));
  const verify::Inspection found =
      TRY(verify::inspect(rules, {{whole, rules.snapshot.tree().find(whole), Blob{.id = id}}}, {}));
  return !found.altered.empty() || !found.concerns.empty();
}

Result<> try_patches(const land::RunEnv& run_env, const verify::InspectionRules& rules, const Strings& patches) {
  const Path& root = rules.site.repository.root;
  for (const auto& file : patches) {
    TRY(workspace::run_git(root, {{"apply", real_path(file)}}, {}));
    const auto patched = run_env.checkout.snapshot({});
    TRY(workspace::run_git(root, {{"apply", "--reverse", real_path(file)}}, {}));
    auto found = TRY(inspect(rules, difference_between(rules.snapshot.tree(), TRY(patched).tree), {}));
    for (const auto& each : found.altered) found.concerns.push_back(each.verdict);
    fmt::print("{}: {}\n", file, found.concerns.empty() ? "passes" : "held, as " + found.concerns[0].reason);
  }
  return {};
}

Result<> compare_in(const Path& folder, const Strings& patches) {
  const auto project = TRY(project::Project::open({real_path(folder)}));
  const auto session = TRY(queue::Session::open(*project, queue::Session::Purpose::to_work_in_place));
  const verify::ProjectEnv& env = session->run_env().env;
  const Reports reports = TRY(verify::run_all_gates(env, session->opening(), project->context));
  const workspace::ProjectFiles files(env.site, session->opening().tree);
  const verify::JudgeFiles roles(env.checks, files, reports);
  const Strings nothing_forbidden;
  const verify::InspectionRules rules{env.site, env.checks, files, roles, nothing_forbidden};

  std::vector<Found> found;
  std::size_t edits = 0;
  std::size_t passed = 0;
  for (const auto& path : files.matching("*")) {
    const auto syntax = env.checks.is_source(path) ? lang::Syntax::parse(path, files.read(path)) : std::nullopt;
    if (!syntax) continue;
    const bool is_of_tests = roles.role_of(path) != verify::JudgeFiles::Role::code;
    const auto tests = is_of_tests ? std::vector{&syntax->root()} : syntax->root().find(lang::Role::test_code);
    if (tests.empty()) continue;
    if (syntax->error_line()) fmt::print("not parsed, so held: {}:{}\n", path, *syntax->error_line());
    for (const auto& test : syntax->tests()) found.push_back({path, std::string(test.node->name)});
    for (const auto& text : with_other_numbers(*syntax, tests, 10)) {
      ++edits;
      if (!TRY(is_held(rules, path, text))) fmt::print("edit {} NOT HELD: {}\n", ++passed, path);
    }
  }

  std::set<std::string> reported;
  std::set<std::string> unfound;
  for (const auto& report : reports) {
    for (const auto& item : report.items) {
      if (item.kind != Item::Kind::test) continue;
      bool is_found = false;
      for (auto& test : found) test.is_reported |= is_name_of(test, item) && (is_found = true);
      reported.insert(item.name);
      if (is_found || !unfound.insert(item.name).second) continue;
      const bool is_guarded =
          roles.role_of(item.file) != verify::JudgeFiles::Role::code || !roles.region_rules(item.file).empty();
      fmt::print("only the runner, {}: {}\n",
                 item.file.empty() ? "in no known file"
                 : is_guarded      ? "guarded"
                                   : "UNGUARDED",
                 item.name);
    }
  }
  for (const auto& test : found) {
    if (!test.is_reported) fmt::print("only syntax: {} in {}\n", first_line(test.name), test.file);
  }
  fmt::print("{} reported, {} of them not found by syntax; {} found, {} of them not reported; {} of {} edits held\n",
             reported.size(), unfound.size(), found.size(), std::ranges::count(found, false, &Found::is_reported),
             edits - passed, edits);
  return try_patches(session->run_env(), rules, patches);
}

}  // namespace
}  // namespace korun

int main(int argc, char** argv) {
  // The sandbox lays its overlays by starting this program again.
  if (argc > 1 && argv[1] == korun::workspace::overlay_flag)
    return korun::workspace::become_overlaid_command(argv + 2), 1;
  const auto done = argc > 1 ? korun::compare_in(argv[1], {argv + 2, argv + argc})
                             : korun::fail("usage: bench_syntax FOLDER [PATCH...]");
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 1;
}
