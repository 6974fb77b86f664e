#include "verify/setup_faults.hpp"

#include "domain/target.hpp"
#include "lang/blame.hpp"

namespace korun::verify {
namespace {

std::string top_module(const std::string& name) { return name.contains('/') ? name : name.substr(0, name.find('.')); }

bool is_declared(const std::string& name, const project::Checks& checks, const workspace::ProjectFiles& files) {
  const auto normal = [](std::string_view text) { return replace_all(lower(text), "_", "-"); };
  Strings globs = {"/setup.py", "/setup.cfg"};
  for (const lang::Toolchain* toolchain : checks.toolchains) append(globs, toolchain->manifest_globs());
  return std::ranges::any_of(files.matching(Globs(globs)), [&](const auto& path) {
    return normal(files.read(path)).contains(normal(top_module(name)));
  });
}

bool lies_outside_the_code(const Item& error, const project::Checks& checks, const workspace::ProjectFiles& files,
                           const JudgeFiles& roles, bool some_ran) {
  static const Pattern unreachable(
      R"((?i)connection refused|ECONNREFUSED|network is unreachable|name resolution|dial tcp)");
  const std::string missing = lang::missing_module(error);
  const auto locations = lang::locations_of(error, files);
  const bool in_code = !locations.empty() && roles.role_of(locations.front().file) == JudgeFiles::Role::code;
  const workspace::ProjectFiles own = files.below(error.folder);
  if (!missing.empty()) return !is_own_module(missing, own) && (!in_code || is_declared(missing, checks, own));
  if (unreachable.found_in(error.message)) return true;
  static const Pattern wrong_result(R"(^(assert |AssertionError|AttributeError|TypeError|NameError|IndexError))");
  if (wrong_result.found_in(lang::headline_of(error))) return false;
  // A test file that does not load, or a build that fails, is otherwise a fault to fix. So is a test that fails and
  // leaves things so that the fixtures of later ones do.
  return error.kind == Item::Kind::test
             ? !in_code && !some_ran
             : locations.empty() && error.is_whole_gate() && !error.message.contains("undefined reference");
}

std::string broken_setup(const lang::Gate& gate, std::string_view problem, const Item& item, std::string_view remedy) {
  const std::string seen = item.is_whole_gate() ? head_and_tail(trim(item.message), 600) : lang::headline_of(item);
  return fmt::format("the {} gate ({}) {}:\n  {}\n{}", gate.name, gate.tool, problem, replace_all(seen, "\n", "\n  "),
                     remedy);
}

std::string fault_of_tests(const lang::Gate& gate, const Report& report, const project::Checks& checks,
                           const workspace::ProjectFiles& files, const Reports& reports) {
  if (std::ranges::none_of(report.items, [](const Item& item) { return item.errored || !item.lacks.empty(); }))
    return "";
  const JudgeFiles roles(checks, files, reports);
  const bool some_ran = std::ranges::any_of(
      report.items, [](const Item& item) { return item.kind == Item::Kind::test && item.red() && !item.errored; });
  std::vector<const Item*> outside;
  std::size_t results = 0;
  for (const auto& item : report.items) {
    if (item.kind == Item::Kind::test || item.red()) ++results;
    if (!item.lacks.empty() || (gate.lists_tests() && item.red() && item.errored &&
                                lies_outside_the_code(item, checks, files, roles, some_ran)))
      outside.push_back(&item);
  }
  if (outside.size() * 2 <= results) return "";
  const Item& first = *outside.front();
  return broken_setup(
      gate, "cannot run most of its tests, so the set-up looks broken", first,
      !first.lacks.empty()
          ? fmt::format("In the sandbox they lack {}.", first.lacks)
          : fmt::format("Install the project's dependencies. If the tests need a service, a variable or a "
                        "file from outside the project, allow it with ports, env or read under gates.{} in koru.yaml.",
                        gate.name));
}

// The last frame of a Python traceback is where it failed.
bool is_fault_of_reporter(const Item& item) {
  static const Pattern frame(R"re(File "([^"]+)", line \d+, in )re");
  if (!item.is_whole_gate() || !item.errored) return false;
  const auto frames = frame.find_all(item.message);
  return !frames.empty() && Path(frames.back()[1]).filename().native().starts_with("korun_");
}

// The text is the same for each gate of a project, so that it is said once.
std::string fault_of_downloads(const lang::Gate& gate, const Report& report, const project::Checks& checks) {
  const auto lacks_a_download = [&](const Item& item) {
    return item.red() && item.kind != Item::Kind::test && std::ranges::any_of(checks.toolchains, [&](const auto* each) {
             return each->not_downloaded.found_in(item.message);
           });
  };
  if (std::ranges::none_of(report.items, lacks_a_download)) return "";
  return fmt::format(
      "{} needs dependencies that are not downloaded, and the sandbox has no network. Build all of it and run its "
      "tests once yourself.",
      gate.folder.empty() ? "the project" : printable(gate.folder));
}

// Empty if it can judge a change.
std::string fault_of_gate(const lang::Gate& gate, const Report& report) {
  const std::string setting = fmt::format("gates.{} in koru.yaml", gate.name);
  if (report.ending == Report::Ending::timed_out) {
    return broken_setup(
        gate, "does not finish", report.items.back(),
        fmt::format("If a test hangs, fix that first; if they are only slow, raise the timeout of {}.", setting));
  }
  if (!report.items.empty() && is_fault_of_reporter(report.items.back())) {
    return broken_setup(gate, "stops in korun's own reporter", report.items.back(),
                        fmt::format("Give {} your own command as `run`.", setting));
  }
  const bool is_unread = report.cut_short.contains("") && (gate.lists_findings() || gate.only_new);
  if (report.ending != Report::Ending::not_started && !is_unread) return "";
  return broken_setup(gate, gate.lists_findings() || !is_unread ? "cannot run" : "fails before any change",
                      report.items.back(),
                      fmt::format("Install what it needs, or give {} another `run`, or set it to off.", setting));
}

}  // namespace

bool is_own_module(const std::string& name, const workspace::ProjectFiles& files) {
  static const Pattern module_line(R"((?m)^module\s+(\S+))");
  const std::string manifest = files.read("go.mod");
  const auto go_module = module_line.find(manifest);
  if (name.starts_with('.') || name.starts_with('#') || (go_module && name.starts_with((*go_module)[1]))) return true;
  const std::string top = name.substr(0, name.find_first_of("./"));
  return std::ranges::any_of(Strings{top, "src/" + top, "lib/" + top},
                             [&](const auto& path) {
                               return files.has_folder(path) || files.has_file(path + ".py") ||
                                      files.has_file(path + ".rb");
                             }) ||
         Path(name).extension().string().ends_with("js") || Path(name).extension().string().ends_with("ts");
}

bool needs_installing(const std::string& name, const project::Checks& checks, const workspace::ProjectFiles& files) {
  return !name.empty() && !is_own_module(name, files) && is_declared(name, checks, files);
}

Result<> check_setup(const project::Checks& checks, const workspace::ProjectFiles& files, Reports& reports) {
  const bool has_parts = checks.projects.size() > 1 || std::ranges::count_if(checks.gates, [](const lang::Gate& gate) {
                                                         return gate.kind == "test";
                                                       }) > 1;
  const Report* faulty_tests = nullptr;
  bool has_tests = false;
  for (auto& report : reports) {
    if (report.gate == "verify") continue;
    const lang::Gate& gate = *checks.find(report.gate);
    report.fault = gate.only_new ? "" : fault_of_downloads(gate, report, checks);
    if (report.fault.empty()) report.fault = fault_of_gate(gate, report);
    if (report.fault.empty()) report.fault = fault_of_tests(gate, report, checks, files, reports);
    const bool is_users = !gate.sources && gate.folder.empty();
    if (!report.fault.empty() && !gate.only_new && (!has_parts || is_users)) return fail("{}", report.fault);
    if (gate.kind != "test") continue;
    has_tests = has_tests || report.fault.empty();
    if (!report.fault.empty() && faulty_tests == nullptr) faulty_tests = &report;
  }
  return has_tests || faulty_tests == nullptr ? Result<>() : fail("{}", faulty_tests->fault);
}

Strings faults_in(const Reports& reports) {
  Strings texts;
  for (const auto& report : reports) {
    if (!report.fault.empty()) add_missing(texts, {report.fault + " Until then, it is left out."});
    std::map<std::string, Target> lacking;
    for (const auto& item : report.items) {
      if (!item.lacks.empty() && report.fault.empty()) lacking[item.lacks].push_back(Aim::at(report.gate, item));
    }
    for (const auto& [lack, tests] : lacking)
      texts.push_back(fmt::format("no ticket for {}: the sandbox lacks {}", describe(tests), lack));
  }
  return texts;
}

}  // namespace korun::verify
