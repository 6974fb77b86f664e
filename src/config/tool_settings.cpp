#include "config/tool_settings.hpp"

#include <fnmatch.h>

#include "config/sections/sandbox.hpp"
#include "util/formats/url.hpp"

namespace korun::config {
namespace {

constexpr int most_tool_workers = 32;

bool is_for_files(const PermissionRule& rule) {
  const Strings tools = {"read_file", "edit_file",  "write_file", "delete_file", "move_file", "create_dir",
                         "list_dir",  "find_files", "file_stat",  "grep",        "outline"};
  return std::ranges::any_of(tools, std::bind_front(names_tool, std::cref(rule)));
}

Result<std::vector<PermissionRule>> read_permission_rules(const ListSetting& setting, const Json& merged) {
  const std::string_view key = setting.spec().key;
  std::vector<PermissionRule> rules;
  for (const auto& written : setting.in(merged)) {
    static const Pattern form(R"((?s)^([\w*.-]+)(?:\((.+)\))?$)");
    const auto parts = form.find(trim(written));
    if (!parts) {
      return fail(Fault::bad_input, "{}: '{}' is not of the form tool or tool(pattern)", key, printable(written));
    }
    PermissionRule rule{written, usual_tool_name((*parts)[1]), std::string(trim((*parts)[2]))};
    if (rule.pattern == "*") rule.pattern.clear();
    if (rule.tool == "git_command") rule = {written, "bash", rule.pattern.empty() ? "git:*" : "git " + rule.pattern};
    if (const auto understood = is_for_files(rule) ? Globs::check(rule.pattern) : Result<>(); !understood)
      return fail(Fault::bad_input, "{}: {}", key, understood.error().message);
    rules.push_back(std::move(rule));
  }
  return rules;
}

Result<McpServerSettings> read_mcp_server(const std::string& name, const Json& section) {
  static const Pattern plain(R"(^[\w-]{1,32}$)");
  if (!plain.found_in(name))
    return fail(Fault::bad_input, "mcp.{}: a server's name is at most 32 letters, digits, - and _", printable(name));
  McpServerSettings server{.name = name,
                           .environment = McpSection::env.in(section),
                           .url = McpSection::url.in(section),
                           .timeout = McpSection::timeout.in(section),
                           .auto_approve = McpSection::auto_approve.in(section),
                           .auto_approve_tools = McpSection::auto_approve_tools.in(section),
                           .read_only_tools = McpSection::read_only_tools.in(section)};
  const std::string program = McpSection::command.in(section);
  const bool local = !program.empty();
  if (local != server.url.empty()) return fail(Fault::bad_input, "mcp.{} needs either `command` or `url`", name);
  const bool has_program_keys = McpSection::args.given_in(section) || McpSection::env.given_in(section);
  if (local ? McpSection::headers.given_in(section).has_value() : has_program_keys)
    return fail(Fault::bad_input, "mcp.{}: `args` and `env` go with `command`, and `headers` with `url`", name);
  if (local) {
    server.command = {program};
    append(server.command, McpSection::args.in(section));
  } else if (const auto url = Url::parse(server.url); !url) {
    return fail(Fault::bad_input, "mcp.{}.url is {}", name, url.error().message);
  }
  for (const auto& [header, value] : McpSection::headers.in(section)) server.headers[lower(header)] = value;
  return server;
}

// Each ends in a slash. None if the whole project is among them.
Result<Strings> read_allowed_dirs(const Json& merged) {
  Strings folders;
  for (const auto& written : ToolsSection::allowed_dirs.in(merged)) {
    const std::string folder = (Path(written) / "").lexically_normal();
    if (folder.starts_with('/') || folder.starts_with(".."))
      return fail(Fault::bad_input, "tools.allowed_dirs: {} is not a folder inside the project", printable(written));
    folders.push_back(folder);
  }
  return has(folders, ".") ? Strings() : folders;
}

}  // namespace

Result<ToolSettings> read_tool_settings(const Json& merged) {
  ToolSettings settings{.forbidden_patterns = ToolsSection::forbidden_patterns.in(merged)};
  settings.allowed_dirs = TRY(read_allowed_dirs(merged));
  settings.max_read_lines = ToolsSection::max_read_lines.in(merged);
  settings.max_workers = std::min(AgentSection::max_tool_workers.in(merged), most_tool_workers);
  settings.language = replace_all(AgentSection::project_language.in(merged), "jsts", "js");
  if (!has(Strings{"", "go", "python", "js"}, settings.language))
    return fail(Fault::bad_input, "agent.project_language must be one of: go, python, jsts");
  settings.sandboxed = SandboxSection::state.in(merged) == "on";
  settings.allow = TRY(read_permission_rules(PermissionsSection::allow, merged));
  settings.deny = TRY(read_permission_rules(PermissionsSection::deny, merged));
  for (const auto& [name, section] : field(merged, "mcp").items()) {
    if (!McpSection::disabled.in(section)) settings.servers.push_back(TRY(read_mcp_server(name, section)));
  }
  return settings;
}

std::string usual_tool_name(std::string_view name) {
  static constexpr auto spellings = std::to_array<std::pair<const char*, const char*>>({
      {"bash", "run_shell shell sh run run_command execute_command"},
      {"read_file", "read view_file open_file cat"},
      {"edit_file", "edit str_replace replace_in_file"},
      {"write_file", "write create_file"},
      {"list_dir", "list_directory list_files ls"},
      {"find_files", "glob_search glob"},
      {"grep", "grep_search search_files"},
      {"web_fetch", "webfetch fetch"},
  });
  const std::string given = lower(trim(name));
  for (const auto& [usual, others] : spellings) {
    if (has(split(others, ' '), given)) return usual;
  }
  return given.starts_with("mcp__") ? replace_all(given, "__", "_") : given;
}

bool names_tool(const PermissionRule& rule, const std::string& tool) {
  return fnmatch(rule.tool.c_str(), lower(tool).c_str(), 0) == 0;
}

Strings forbidden_globs(const Policy& policy, const ToolSettings& settings) {
  Strings globs = policy.forbidden_paths;
  append(globs, settings.forbidden_patterns);
  for (const auto& rule : settings.deny) {
    if (names_tool(rule, "read_file")) globs.push_back(rule.pattern);
  }
  return globs;
}

PathRules::PathRules(const Policy& policy, const ToolSettings& settings, const Strings& also_read_only)
    : allowed_dirs_(settings.allowed_dirs),
      only_files_(settings.only_files),
      exact_(also_read_only.begin(), also_read_only.end()) {
  // The stock lists of koru and KodRun name these too. They hold no secret, and builds and git must read them.
  const Strings needed = {".git/", ".github/", ".planfile/", "node_modules/", "node_modules/**", "vendor/**", "*.exe",
                          "*.bin", "*.o",      "*.a",        "*.so",          "*.dylib"};
  Strings hidden;
  Strings kept = {"/.koru/", "/koru.yaml", "/.kodrun/kodrun.yaml", "/.kodrun.yaml", std::string(policy_file)};
  for (const auto& glob : forbidden_globs(policy, settings)) (has(needed, glob) ? kept : hidden).push_back(glob);
  for (const auto& rule : settings.deny) {
    if (names_tool(rule, "read_file")) hidden.push_back(rule.pattern);  // even one that builds need
    if (names_tool(rule, "edit_file") || names_tool(rule, "write_file")) kept.push_back(rule.pattern);
  }
  hidden_ = Globs(hidden);
  read_only_ = Globs(kept);
}

bool PathRules::read_only(std::string_view path) const {
  const auto reaches = [&](const std::string& place) {
    return (place.ends_with('/') ? path.starts_with(place) : path == place) ||
           (path.ends_with('/') && place.starts_with(path));
  };
  const auto excludes = [&](const Strings& places) { return !places.empty() && std::ranges::none_of(places, reaches); };
  const bool outside = excludes(allowed_dirs_) || excludes(only_files_);
  bool named = exact_.contains(path);
  for (auto end = path.find('/'); end != std::string_view::npos; end = path.find('/', end + 1))
    named = named || exact_.contains(path.substr(0, end + 1));
  return (outside || named || read_only_.match(path)) && !hidden(path);
}

}  // namespace korun::config
