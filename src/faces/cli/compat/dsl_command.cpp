#include "compat/scenario.hpp"
#include "faces/cli/compat/compat_commands.hpp"
#include "faces/cli/terminal.hpp"

namespace korun::cli {
namespace {

constexpr std::size_t largest_scenario = std::size_t{16} << 20U;

Result<std::string> read_piped_scenario() {
  std::string text(largest_scenario + 1, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), stdin));
  if (text.size() > largest_scenario) return fail(Fault::bad_input, "the input is over the limit of 16 MiB");
  return text;
}

struct DslArguments {
  std::string input;
  std::string output;
  std::string kind = "auto";

  std::string name() const { return input.empty() ? "the input" : input; }

  Result<std::string> read() const {
    auto text = TRY(input.empty() ? read_piped_scenario() : read_file(input, largest_scenario));
    if (text.contains('\0')) return fail(Fault::bad_input, "{} is not UTF-8 text; save it as that", name());
    return text;
  }

  Result<int> write(const std::string& text) const {
    if (!output.empty()) TRY(write_file(real_path(output), text));
    if (output.empty()) write_out(terminal_width() == 0 ? text : printable(text));
    return 0;
  }
};

Json scenario_library(const std::string& text) {
  compat::Scenario scenario = compat::read_scenario(text);
  for (const auto& note : scenario.ignored) write_out(fmt::format("note: {}\n", journal::one_line(note)), stderr);
  return std::move(scenario.library);
}

}  // namespace

CommandSpec dsl_command() {
  const auto given = std::make_shared<DslArguments>();
  const auto to_library = [given](const Invocation&) -> Result<int> {
    const std::string text = TRY(given->read());
    const bool looks_like_json = trim(without_bom(text)).find_first_of("[{") == 0 || given->input.ends_with(".json");
    const bool is_json = given->kind == "auto" ? looks_like_json : given->kind != "dsl";
    const Json library = is_json ? TRY(compat::read_library(text, given->name())) : scenario_library(text);
    return given->write(dump_json(with_sorted_keys(library), 2) + "\n");
  };
  const auto to_text = [given](const Invocation&) -> Result<int> {
    return given->write(TRY(compat::write_scenario(TRY(compat::read_library(TRY(given->read()), given->name())))));
  };
  const auto round_trip = [given](const Invocation&) -> Result<int> {
    const Json report = TRY(compat::scenario_round_trip(scenario_library(TRY(given->read()))));
    write_json(with_sorted_keys(report));
    return report["ok"] == true ? 0 : 1;
  };
  const Option input{"input", &given->input, "The file (default: standard input)"};
  const Option output{"-o,--output", &given->output, "Write to this file"};
  const Option kind{
      "--kind", &given->kind, "What the input is (default: auto)", {"dsl", "goals_json", "library_json", "auto"}};
  return {.name = "dsl",
          .help = "Convert between koru's scenario language and JSON",
          .subcommands = {
              {"to-library", "From a scenario or a list of goals to a library", {input, output, kind}, to_library},
              {"to-dsl", "From a library to a scenario", {input, output}, to_text},
              {"roundtrip", "Check that a scenario survives both ways", {input}, round_trip}}};
}

}  // namespace korun::cli
