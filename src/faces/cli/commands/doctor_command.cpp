#include "faces/cli/commands/upkeep_commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/setup/doctor.hpp"

namespace korun {
namespace {

struct DoctorArguments {
  std::string format = "text";
  bool fix = false;
  bool catalog = false;
  bool repair = false;
};

std::string doctor_text(const Diagnosis& diagnosis, const DoctorArguments& given) {
  const std::map<std::string, std::pair<Tone, const char*>> marks = {{"pass", {Tone::good, "PASS"}},
                                                                     {"warn", {Tone::caution, "WARN"}},
                                                                     {"fail", {Tone::bad, "FAIL"}},
                                                                     {"skip", {Tone::dim, "SKIP"}}};
  std::vector<Strings> rows;
  std::vector<Strings> catalog;
  for (const auto& check : diagnosis.checks) {
    const auto& [tone, word] = marks.at(check.status);
    rows.push_back({paint(tone, word), check.name, one_line(check.detail)});
    catalog.push_back({check.name, check.looks_at});
  }
  const Json report = diagnosis.to_json(true);
  const char* indent = given.format == "markdown" ? "- " : "";
  std::string text = fmt::format("{}\n{} passed, {} with warnings, {} failed\n", columns(rows, indent),
                                 number_at(report["summary"], "pass"), number_at(report["summary"], "warn"),
                                 number_at(report["summary"], "fail"));
  if (given.catalog) text += "\nEach check looks at:\n" + columns(catalog, "- ");
  if (!given.fix) return text + (report["detected_problems"].empty() ? "" : "Next: korun doctor --fix\n");
  for (const auto& [key, heading] : {std::pair{"commands", "Run"}, std::pair{"notes", "See to"}}) {
    const Strings lines = strings_at(report["fix"], key);
    if (!lines.empty()) text += fmt::format("\n{}:\n", heading);
    for (const auto& line : lines) text += fmt::format("- {}\n", one_line(line));
  }
  return text;
}

}  // namespace

CommandSpec doctor_command(std::string name) {
  const auto given = std::make_shared<DoctorArguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    if (given->repair)
      return fail(Fault::bad_input, "--repair fixes koru's IDE plug-in, which korun lacks. Try --fix.");
    const Diagnosis diagnosis = diagnose_project(Console(invocation, stderr).caller());
    if (invocation.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
    if (given->format == "json") write_json(diagnosis.to_json(given->fix, given->catalog));
    if (given->format != "json") write_out(doctor_text(diagnosis, *given));
    return diagnosis.has_failures() ? 1 : 0;
  };
  return {std::move(name),
          "Check the project and this machine, and change nothing",
          {{"--format", &given->format, "How to print it (default: text)", {"text", "json", "markdown"}},
           {"--fix", &given->fix, "Also say what would fix each problem"},
           {"--catalog", &given->catalog, "Also say what each check looks at"},
           {"--repair", &given->repair, ""}},
          run};
}

}  // namespace korun
