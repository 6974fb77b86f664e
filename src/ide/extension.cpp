#include "ide/extension.hpp"

#include "config/version.hpp"
#include "util/process/process.hpp"

namespace korun::ide {
namespace {

Result<std::string> run_editor_command(const Strings& argv, const Scope& scope) {
  const Exit exit = TRY(run_process({.argv = argv, .timeout = std::chrono::minutes(2)}, scope));
  if (exit.succeeded()) return exit.out;
  return fail("{} {} exits with {}: {}", argv[0], argv[1], exit.code, head_and_tail(trim(exit.out), 1000));
}

}  // namespace

ExtensionPackage ExtensionPackage::find(const std::string& named) {
  // Above the program is the prefix that it was installed under, or the folder build.
  const Path above = real_path("/proc/self/exe").parent_path().parent_path();
  ExtensionPackage package{named.empty() ? variable("KORU_AUTOPILOT_VSIX") : named,
                           std::string(config::korun_version())};
  for (const Path& own : {above / "share/korun/korun-autopilot.vsix", above / "korun-autopilot.vsix"}) {
    if (package.file.empty() && path_exists(own)) package.file = own;
  }
  if (package.file.empty()) return package;
  package.file = real_path(package.file);
  const Json stamp =
      parse_json(read_file(Path(package.file).replace_extension("json")).value_or(""), "").value_or(Json());
  if (!text_at(stamp, "version").empty()) package.version = text_at(stamp, "version");
  package.build = text_at(stamp, "build");
  return package;
}

std::string ExtensionPackage::mismatch(const std::string& other_version, const std::string& other_build) const {
  if (other_version == version && (build.empty() || other_build == build)) return "";
  const auto both = [](const std::string& number, const std::string& hash) {
    return (number.empty() ? "of no version" : number) + (hash.empty() ? "" : " (build " + hash + ")");
  };
  return fmt::format(
      "plugin version mismatch: it is {}, not {}. Run `korun autopilot manage --fix` and reload the window, or set "
      "KORU_PLUGIN_VERSION_POLICY=protocol.",
      both(other_version, other_build), both(version, build));
}

Result<Path> editor_program(const IdeRow& ide) {
  if (ide.programs.empty())
    return fail(Fault::bad_input, "korun has no extension for {}; use `korun acp` or the keyboard there", ide.label);
  for (const auto& name : ide.programs) {
    if (const auto found = find_program(name, variable("PATH"))) return *found;
  }
  return fail(Fault::missing, "{}'s command is not on PATH; add {} to it", ide.label, join(ide.programs, " or "));
}

Result<Json> installed_extensions(const Path& program, const Scope& scope) {
  const std::string listed = TRY(run_editor_command({program, "--list-extensions", "--show-versions"}, scope));
  Json versions = Json::object();
  for (const auto line : split_lines(listed)) {
    if (const auto parts = split(trim(line), '@'); parts.size() == 2) versions[lower(parts[0])] = parts[1];
  }
  return versions;
}

Result<Strings> install_command(const Path& program, const ExtensionPackage& package) {
  if (package.file.empty())
    return fail(Fault::missing, "this korun was built without its extension. Run `make extension` in its source.");
  if (!path_exists(package.file)) return fail(Fault::bad_input, "there is no package {}", package.file.string());
  return Strings{program, "--install-extension", package.file, "--force"};
}

Result<> install_extension(const Path& program, const ExtensionPackage& package, const Scope& scope) {
  TRY(run_editor_command(TRY(install_command(program, package)), scope));
  return {};
}

}  // namespace korun::ide
