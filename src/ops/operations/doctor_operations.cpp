#include "ops/operation_list.hpp"
#include "ops/setup/doctor.hpp"

namespace korun::ops {
namespace {

struct DoctorArguments {
  bool fix = false;
  bool catalog = false;
  bool repair = false;

  Parameters parameters() {
    return {{"fix", &fix, "--fix", "Also say what would fix each problem"},
            {"catalog", &catalog, "--catalog", "Also say what each check looks at"},
            {"repair", &repair, "--repair"}};
  }

  std::string text_of(const Diagnosis& diagnosis, const OperationCall& call) const {
    const std::map<std::string, std::pair<Tone, const char*>> marks = {{"pass", {Tone::good, "PASS"}},
                                                                       {"warn", {Tone::caution, "WARN"}},
                                                                       {"fail", {Tone::bad, "FAIL"}},
                                                                       {"skip", {Tone::dim, "SKIP"}}};
    std::vector<Strings> rows;
    std::vector<Strings> subjects;
    for (const auto& check : diagnosis.checks) {
      const auto& [tone, word] = marks.at(check.status);
      rows.push_back({call.layout.paint(tone, word), check.name, journal::one_line(check.detail)});
      subjects.push_back({check.name, check.looks_at});
    }
    const Json report = diagnosis.to_json(true);
    const char* indent = call.format == "markdown" ? "- " : "";
    std::string text = fmt::format("{}\n{} passed, {} with warnings, {} failed\n", columns(rows, indent),
                                   number_at(report["summary"], "pass"), number_at(report["summary"], "warn"),
                                   number_at(report["summary"], "fail"));
    if (catalog) text += "\nEach check looks at:\n" + columns(subjects, "- ");
    if (!fix) return text + (report["detected_problems"].empty() ? "" : "Next: korun doctor --fix\n");
    for (const auto& [key, heading] : {std::pair{"commands", "Run"}, std::pair{"notes", "See to"}}) {
      const Strings lines = strings_at(report["fix"], key);
      if (!lines.empty()) text += fmt::format("\n{}:\n", heading);
      for (const auto& line : lines) text += fmt::format("- {}\n", journal::one_line(line));
    }
    return text;
  }

  Result<OperationResult> run(const OperationCall& call) const {
    if (repair) return fail(Fault::bad_input, "--repair fixes koru's IDE plug-in, which korun lacks. Try --fix.");
    const Diagnosis diagnosis = diagnose_project(call.caller);
    if (call.caller.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
    return OperationResult{diagnosis.to_json(fix, catalog), text_of(diagnosis, call), diagnosis.has_failures() ? 1 : 0};
  }
};

}  // namespace

Operations doctor_operations() {
  const EndpointOptions alias{.help = "The same as `korun doctor`"};
  return {{.name = "doctor",
           .help = "Check the project and this machine, and change nothing",
           .make_arguments = arguments_of<DoctorArguments>,
           .impact = Impact::reads,
           .formats = {"text", "json", "markdown"},
           .endpoints = {
               on_cli(Subject::setup, "doctor"), on_cli(Subject::compat, "--doctor", alias),
               on_cli(Subject::work, "auto doctor", alias), on_cli(Subject::compat, "autonomous doctor", alias),
               on_api("doctor.run", "run", {.omits = {"repair"}, .wrapper = "report", .ignores_unknown_keys = true})}}};
}

}  // namespace korun::ops
