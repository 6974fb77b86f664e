#include "ops/tickets/verify_check.hpp"

#include "lang/toolchain.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/shell.hpp"
#include "util/process/process.hpp"
#include "verify/baseline.hpp"
#include "verify/verify_faults.hpp"

namespace korun::ops {
namespace {

// Such as .venv/bin. Gates have them on their PATH, and no lane can add to them.
Strings toolchain_program_folders() {
  Strings names;
  for (const auto& toolchain : lang::all_toolchains()) append(names, toolchain.program_folders);
  return names;
}

std::string gate_search_path(const Path& project) {
  Strings folders;
  for (Path folder = project; folder != folder.parent_path(); folder = folder.parent_path()) {
    for (const auto& name : toolchain_program_folders()) folders.push_back(folder / name);
  }
  folders.push_back(variable("PATH"));
  return join(folders, ":");
}

// Whether every program in it must be found on the usual PATH: it defines, looks for and falls back on none.
bool runs_all_it_names(const std::string& command) {
  static const Pattern indirect(
      R"(\|\||\(\s*\)|PATH=|(^|[\s;&|(])(\.|if|case|while|until|command|alias|eval|(ba|z|k)sh)\s)");
  return !indirect.found_in(command);
}

Result<std::string> missing_program(const project::Project& project, const std::string& command) {
  const ShellReading reading = read_shell(command);
  if (!reading.complete || !runs_all_it_names(command)) return "";
  bool has_moved = false;
  for (const auto& each : reading.commands) {
    if (each.words.empty()) continue;
    const std::string& name = each.words[0];
    has_moved = has_moved || name == "cd";
    const bool is_installed_there =
        has(toolchain_program_folders(), Path(name).lexically_normal().parent_path().string());
    // Any other path may be a script that is still to be written.
    if (name.contains('/') && (has_moved || !is_installed_there)) continue;
    const Command lookup{
        .argv = {"sh", "-c", R"(PATH=$1; command -v -- "$2")", "sh", gate_search_path(project.folder), name},
        .cwd = project.folder};
    if (!TRY(run_process(lookup, {project.context.stop})).succeeded()) return name;
  }
  return "";
}

Result<std::string> mistake_in_verify(const project::Project& project, const std::string& command) {
  const Exit parsed = TRY(run_process({.argv = {"sh", "-n", "-c", "--", command}}, {project.context.stop}));
  if (!parsed.succeeded()) return std::string(first_line(parsed.out));
  const std::string name = TRY(missing_program(project, command));
  if (name.empty()) return verify::misspelling_in(command);
  if (name == "[[" || name == "source") return fmt::format("it runs with sh, which has no {}; use bash -c '...'", name);
  const auto meant =
      closest(name, {"pytest", "python3", "npm", "npx", "node", "cargo", "make", "grep", "ruff", "mypy"});
  if (meant && *meant != name) return fmt::format("there is no program '{}' (did you mean {}?)", name, *meant);
  return fmt::format("there is no program '{0}'; install it, or write ./{0} for a script of the project", name);
}

}  // namespace

Result<> check_verify_command(const project::Project& project, const std::string& command) {
  const std::string mistake = trim(command).empty() ? "" : TRY(mistake_in_verify(project, command));
  if (mistake.empty()) return {};
  return fail(Fault::bad_input, "{}: {}", verify::bad_verify_mark, mistake);
}

}  // namespace korun::ops
