#include "run/lanes/ai_tools.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/yaml.hpp"

namespace korun::lanes {
namespace {

constexpr std::string_view own_tool_registry =
#include "run/lanes/ai_tools.yaml.inc"
    ;

Result<ToolRegistry> registry_from(std::string_view text, const std::string& path) {
  const Json document = TRY(parse_yaml(text, path));
  const Json& tools = document.is_array() ? document : field(document, "tools");
  if (!tools.is_array() || std::ranges::any_of(tools, [](const Json& tool) { return text_at(tool, "id").empty(); }))
    return fail(Fault::bad_input, "{} must hold a list of `tools`, each with an id", path);
  return ToolRegistry{path, tools};
}

std::optional<Path> program_of(const std::string& command) {
  const std::string name = command.substr(0, command.find(' '));
  return name.contains('/') ? std::nullopt : find_program(name, variable("PATH"));
}

Json signs_of(const Json& tool, const Path& project) {
  Strings commands = strings_at(field(tool, "detect"), "commands");
  Strings markers = strings_at(field(tool, "detect"), "markers");
  Strings variables = strings_at(field(tool, "detect"), "env");
  std::erase_if(commands, [](const auto& each) { return !program_of(each); });
  std::erase_if(markers, [&](const auto& each) { return !path_exists(project / each); });
  std::erase_if(variables, [](const auto& each) { return variable(each).empty(); });
  return {{"commands", commands}, {"markers", markers}, {"env", variables}};
}

std::string lane_by_markers(const Path& project) {
  const bool in_ci = variable("CI") == "true" || variable("GITHUB_ACTIONS") == "true";
  for (const auto& [marker, lane] :
       {std::pair{".cursor", "cursor"}, std::pair{".windsurf", "windsurf"}, std::pair{".vscode", "vscode"},
        std::pair{".idea", "jetbrains"}, std::pair{".zed", "zed"}}) {
    if (!in_ci && is_folder(project / marker)) return lane;
  }
  return "local";
}

}  // namespace

Result<ToolRegistry> ToolRegistry::load(const std::string& file) {
  const std::string path = file.empty() ? variable("KORU_TOOL_REGISTRY") : file;
  if (path.empty()) return registry_from(own_tool_registry, "");
  const auto text = read_file(path, std::size_t{1} << 20U);
  if (!text) return fail(Fault::bad_input, "{}", text.error().message);
  return registry_from(*text, real_path(path));
}

Result<Json> ToolRegistry::find(const std::string& id) const {
  Strings ids;
  for (const auto& tool : tools) {
    if (ids.emplace_back(lower(text_at(tool, "id"))) == lower(trim(id))) return tool;
  }
  const auto meant = closest(id, ids);
  return fail(Fault::bad_input, "there is no tool '{}'. {}", id,
              meant ? fmt::format("Did you mean '{}'?", *meant) : "`korun tools detect` lists them.");
}

Json detect_tools(const ToolRegistry& registry, const Path& project) {
  Json found = Json::array();
  for (const auto& tool : registry.tools) {
    const auto text_or = [&](const char* key, const std::string& usual) {
      return text_at(tool, key).empty() ? usual : text_at(tool, key);
    };
    const Json signs = signs_of(tool, project);
    found.push_back({{"id", tool["id"]},
                     {"name", text_or("name", text_at(tool, "id"))},
                     {"category", text_or("category", "unknown")},
                     {"lane", text_or("lane", "manual")},
                     {"stability", text_or("stability", "unknown")},
                     {"available", !std::ranges::all_of(signs, &Json::empty)},
                     {"detected_via", signs},
                     {"invoke", text_at(tool, "invoke")},
                     {"notes", text_at(tool, "notes")}});
  }
  return found;
}

Result<Json> detect_agents(const Path& project) {
  Json agents = Json::array();
  for (const auto& tool : TRY(registry_from(own_tool_registry, "")).tools) {
    if (!tool.contains("agent")) continue;
    const Json signs = signs_of(tool, project);
    const bool launchable = !signs["commands"].empty();
    const bool in_use = !signs["env"].empty() || (tool["category"] == "ide" && !signs["markers"].empty());
    const Strings commands = strings_at(tool["detect"], "commands");
    agents.push_back({{"id", tool["id"]},
                      {"label", tool["name"]},
                      {"available", launchable || in_use},
                      {"launchable", launchable},
                      {"command", launchable ? Json(program_of(signs["commands"][0]).value_or("").string()) : Json()},
                      {"reason", launchable         ? "It is on PATH."
                                 : in_use           ? "It is in use here, but has no program on PATH."
                                 : commands.empty() ? join(strings_at(tool["detect"], "env"), " or ") + " is not set."
                                                    : join(commands, " or ") + " is not on PATH."},
                      {"project_hint", !signs["markers"].empty()},
                      {"autopilot_backend", tool["agent"]}});
  }
  return agents;
}

Json recommended_agent(const Json& agents) {
  for (const char* quality : {"launchable", "available"}) {
    for (const auto& agent : agents) {
      if (agent[quality] == true) return agent;
    }
  }
  return {};
}

Result<Environment> lane_variables(const std::string& lane, const Path& project) {
  static const Pattern odd("[^a-z0-9_-]");
  std::string name = odd.replace_all(lower(trim(lane)), "-").substr(0, 80);
  if (name == "none") return Environment();
  if (name == "auto" || name.empty()) name = lane_by_markers(project);
  const Json tool = TRY(registry_from(own_tool_registry, "")).find(name).value_or(Json::object());
  return Environment{{"KORU_AUTOPILOT_BACKEND", tool.value("agent", "plugin_socket")},
                     {"KORU_AUTOPILOT_IDE", text_at(tool, "category") == "ide" ? name : "auto"},
                     {"KORU_AUTOPILOT_INSTANCE", name},
                     {"KORU_SUGGESTED_QUEUE_ACTOR", "koru-" + name}};
}

std::string as_exports(const Environment& variables) {
  std::string text;
  for (const auto& [name, value] : variables) text += fmt::format("export {}='{}'\n", name, value);
  return text;
}

}  // namespace korun::lanes
