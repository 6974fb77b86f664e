#include "domain/control.hpp"

#include "util/core/pattern.hpp"
#include "util/os/files.hpp"

namespace korun {

std::span<const ControlInterface> control_interfaces() {
  static constexpr auto rows = std::to_array<ControlInterface>({
      {"shell_cli", "subprocess_local_tools", "subprocess", "high", "exit_code_and_output", true},
      {"api", "queue_api_request", "http_json", "medium", "http_status", true},
      {"filesystem", "filesystem_planfile", "filesystem", "high", "content_hash", false},
      {"ide_chat", "plugin_socket_vscode_family", "unix_socket_ndjson", "high", "strict_ack", true},
      {"desktop_gui", "os_injector_xdotool", "xdotool", "low", "host_probe", false},
  });
  return rows;
}

Json control_command(Surface surface, std::string_view operation, const Json& args) {
  const ControlInterface& interface = control_interfaces()[static_cast<std::size_t>(surface)];
  return {{"command_version", "koru.control.v1"},
          {"surface", interface.surface},
          {"interface_id", interface.id},
          {"transport", interface.transport},
          {"operation", operation},
          {"args", args},
          {"replayable", interface.repeatable && gap_in_arguments(args).empty()},
          {"authority", interface.authority},
          {"verification", interface.verification}};
}

Json control_command(const Effect& effect) {
  const Surface surface = effect.kind == Effect::Kind::process ? Surface::shell_cli
                          : effect.kind == Effect::Kind::http  ? Surface::api
                                                               : Surface::filesystem;
  return control_command(surface, effect.operation, effect.args);
}

std::string gap_in_arguments(const Json& args) {
  const Strings argv = strings_at(args, "argv");
  if (!argv.empty() && (Path(argv[0]).filename() == "bwrap" || argv[0] == "/proc/self/exe"))
    return "it ran in the sandbox";
  if (argv.size() > 2 && argv[0] == "git" && argv[2] == "core.fsmonitor=false") return "it is a step inside korun";
  Strings variables = strings_at(args, "variables");
  // What korun tells a ticket's script about itself, and the PATH that guards git, are not the command's own.
  if (has(variables, "KORUN_GUARDED_PROJECT")) std::erase(variables, "PATH");
  std::erase_if(variables, [](const auto& name) { return name.starts_with("KORU"); });
  if (!variables.empty() || args.contains("unrecorded")) return "its input or its environment was not recorded";
  if (args.contains("body")) {
    static const Pattern size_alone(R"(^\[\d+ bytes\]$)");
    if (size_alone.found_in(text_at(args, "body"))) return "its body was too large to record";
  }
  const std::string text = dump_json(args);
  return text.contains("<redacted>") ? "a value in it was redacted" : "";
}

}  // namespace korun
