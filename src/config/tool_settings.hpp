#pragma once

#include <map>
#include <set>

#include "config/policy.hpp"
#include "config/sections/agent.hpp"
#include "config/sections/tools.hpp"
#include "util/core/pattern.hpp"

namespace korun::config {

// `tool` or `tool(pattern)`.
struct PermissionRule {
  std::string written;
  std::string tool;     // under korun's name, in lower case; may hold *
  std::string pattern;  // empty for every use of the tool
};

bool names_tool(const PermissionRule& rule, const std::string& tool);

struct McpServerSettings {
  std::string name;
  Strings command;  // with its arguments; empty if it has a URL
  std::map<std::string, std::string> environment;
  std::string url;
  std::map<std::string, std::string> headers;
  Duration timeout = McpSection::timeout.default_value();  // for each request
  bool auto_approve = false;
  Strings auto_approve_tools;
  Strings read_only_tools;
};

// The sections tools, permissions and mcp.
struct ToolSettings {
  // Globs, beside the policy's forbidden paths.
  Strings forbidden_patterns = ToolsSection::forbidden_patterns.default_value();
  Strings allowed_dirs;  // where files may change; empty for anywhere
  Strings only_files;    // a plan's step narrows that further; a folder's ends in a slash
  std::size_t max_read_lines = ToolsSection::max_read_lines.default_value();
  std::size_t max_workers = AgentSection::max_tool_workers.default_value();
  std::string language;  // a toolchain whose tools are there even if it was not detected
  bool sandboxed = true;
  std::vector<PermissionRule> allow;
  std::vector<PermissionRule> deny;
  std::vector<McpServerSettings> servers;  // without the disabled ones
};

// `merged` is Settings::merged.
Result<ToolSettings> read_tool_settings(const Json& merged);

// korun's name, in lower case, for a tool that Koder or a model calls something else.
std::string usual_tool_name(std::string_view name);

// The globs of all files that the policy and the settings keep from a model.
Strings forbidden_globs(const Policy& policy, const ToolSettings& settings);

// Which files an agent may see and change, by its file tools and by its shell alike. Paths are relative to the
// project, and a folder's ends in a slash.
class PathRules {
 public:
  // `also_read_only` are exact paths; a folder's covers all in it.
  PathRules(const Policy& policy, const ToolSettings& settings, const Strings& also_read_only = {});

  // Neither read nor written.
  bool hidden(std::string_view path) const { return hidden_.match(path); }
  // Read, but not written. False for a hidden path.
  bool read_only(std::string_view path) const;

 private:
  Globs hidden_;
  Globs read_only_;
  Strings allowed_dirs_;
  Strings only_files_;
  std::set<std::string, std::less<>> exact_;
};

}  // namespace korun::config
