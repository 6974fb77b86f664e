#pragma once

#include "scratch_site.hpp"
#include "verify/verifier.hpp"

namespace korun {

// A Python project whose gates run nothing. A test in test_*.py passes if calc.py has each word that it names as
// `has("word")`, and is skipped if it calls `skip()`; its file fails to load if it imports a name that calc.py lacks.
// Each line of calc.py with `undefined` and no `noqa` is a finding.
class FakeProject {
 public:
  explicit FakeProject(FileMap given) : files(std::move(given)) {
    for (const auto& toolchain : lang::all_toolchains()) env.checks.toolchains.push_back(&toolchain);
    lang::Gate lint = project::own_gate("lint", "lint");
    lint.report = lang::ReportFormat::ruff;
    env.checks.gates = {lint, {.name = "test", .run = "test", .report = lang::ReportFormat::junit}};
    env.make_runner = [this](const auto&...) { return std::make_unique<Runner>(*this); };
  }

  // An empty text removes a file.
  FileMap with(const FileMap& changes) const {
    FileMap changed = files;
    for (const auto& [path, text] : changes) changed[path] = text;
    std::erase_if(changed, [](const auto& each) { return each.second.empty(); });
    return changed;
  }

  // `job` needs no snapshot.
  Candidate judge(const FileMap& changes, verify::Job job = {}) {
    job.snapshot.tree = scratch.store(files);
    Candidate candidate{.patch = workspace::difference_between(job.snapshot.tree, scratch.store(with(changes)))};
    verify::Verifier(env, context).judge(job, verify::take_baseline(env, job, context).value(), candidate).value();
    return candidate;
  }

  FileMap files;
  ScratchSite scratch;
  verify::ProjectEnv env{.site = scratch.site};
  Context context;
  std::function<void(const workspace::ProjectFiles&, Report&)> alter_report = [](const auto&, auto&) {};
  Result<> installed;
  int runs = 0;  // of the test gate

 private:
  class Runner : public verify::GateRunner {
   public:
    explicit Runner(FakeProject& project) : project_(project) {}

    Result<Report> run(const lang::Gate& gate, const workspace::Tree& tree, const Strings&) override {
      const workspace::ProjectFiles now(project_.env.site, tree);
      Report report{.gate = gate.name, .lists_tests = gate.lists_tests()};
      if (gate.name == "lint") lint(now, report);
      for (const auto& path : gate.name == "test" ? now.matching("test_*.py") : Strings()) run_tests(now, path, report);
      project_.runs += gate.name == "test" ? 1 : 0;
      project_.alter_report(now, report);
      return report;
    }

    Result<> install(const lang::Toolchain&, const workspace::Tree&) override { return project_.installed; }

   private:
    static void lint(const workspace::ProjectFiles& now, Report& report) {
      int number = 0;
      const std::string code = now.read("calc.py");
      for (const auto line : split(code, '\n')) {
        if (++number, line.contains("undefined") && !line.contains("noqa"))
          report.items.push_back({Item::Kind::finding, "F821", "calc.py", "", "calc.py", number});
      }
    }

    static void run_tests(const workspace::ProjectFiles& now, const std::string& path, Report& report) {
      static const Pattern test(R"((?m)^def (test\w*)(.*(?:\n .*)*))");
      static const Pattern wanted(R"re(has\("(\w+)"\))re");
      static const Pattern imported(R"(from calc import (\w+))");
      const std::string text = now.read(path);
      const auto lacks = [code = now.read("calc.py")](const auto& found) { return !code.contains(found[1]); };
      if (std::ranges::any_of(imported.find_all(text), lacks)) {
        report.items.push_back({Item::Kind::unit, path, path, path, path});
        report.cut_short.insert(path);
        return;
      }
      for (const auto& found : test.find_all(text)) {
        const std::string id = fmt::format("{}::{}", path, found[1]);
        const bool fails = std::ranges::any_of(wanted.find_all(found[2]), lacks);
        const Outcome outcome = found[2].contains("skip()") ? Outcome::skipped
                                : fails                     ? Outcome::failed
                                                            : Outcome::passed;
        report.items.push_back({Item::Kind::test, id, id, path, path, 0, outcome});
      }
    }

    FakeProject& project_;
  };
};

}  // namespace korun
