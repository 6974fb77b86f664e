#include "compat/semcod/scan_signals.hpp"
#include "config/topology.hpp"

namespace korun::compat {
namespace {

struct SemcodGate {
  Strings argv;
  Strings settings;  // globs; one of them must match a file
};

// koru's marker: the same failing line gives the same one, however it is spaced.
std::string finding_marker(const std::string& gate, std::string_view line) {
  static const Pattern spaces(R"(\s+)");
  const Sha1 hash = sha1({gate, "|", spaces.replace_all(lower(trim(line)), " ")});
  return fmt::format("[gate-finding:{}]", to_hex({hash.data(), hash.size()}).substr(0, 12));
}

scan::Suggestion gate_finding(const Strings& argv, const Exit& exit) {
  static const Pattern failing(R"((?im)^.*(?:fail|error|violation|regress|❌|✗).*$)");
  const std::string& gate = argv.front();
  const std::string output = printable(trim(exit.out));
  const auto line = failing.find(output);
  std::string marker = finding_marker(gate, line ? (*line)[0] : first_line(output));
  return {.signal = "gate_finding",
          .title = fmt::format("{} {} gate failure", marker, gate),
          .description = fmt::format("`{}` {}:\n{}", join(argv, " "),
                                     exit.timed_out ? "timed out" : fmt::format("exited with {}", exit.code), output),
          .priority = "high",
          .labels = {"gates", "gate-" + gate},
          .key = std::move(marker)};
}

}  // namespace

Result<std::vector<scan::Suggestion>> semcod_gate_signals(const scan::ScanInput& input) {
  const std::vector<SemcodGate> gates = {
      {{"regix", "gates"}, {"/regix.yaml"}},
      {{"wup", "status"}, {"/wup.yaml"}},
      {{"testql", "suite", "--pattern", "*.testql.toon.yaml", "--output", "console"}, {"*.testql.toon.yaml"}},
      {{"redup", "check", "."}, {"/redup.toml", "/.redup/"}},
      {{"redsl", "gate", "check", "."}, {"/redsl.yaml"}}};
  const config::Topology topology = TRY(config::load_topology(input.folder()));
  std::vector<scan::Suggestion> found;
  for (const auto& [argv, settings] : gates) {
    const std::string& name = argv.front();
    const Globs wanted(settings);
    if (!topology.allows_gate(name) || !topology.component_enabled(name) || !find_program(name, variable("PATH")) ||
        std::ranges::none_of(input.files(), [&](const auto& path) { return wanted.match(path); }))
      continue;
    input.context().progress("running " + name);
    const Exit exit = TRY(run_process({.argv = argv, .cwd = input.folder()}, input.context()));
    if (!exit.succeeded()) found.push_back(gate_finding(argv, exit));
  }
  return found;
}

}  // namespace korun::compat
