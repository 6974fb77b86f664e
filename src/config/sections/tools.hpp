#pragma once

#include "config/setting.hpp"

namespace korun::config {

struct ToolsSection {
  static inline const GlobsSetting forbidden_patterns{
      {.key = "tools.forbidden_patterns",
       .help = "Files that no model may read or change, in addition to the policy's forbidden paths.",
       .by_default = R"(["*.env", .env.local, ".env.*.local", "*.tfstate", "*.tfstate.backup"])",
       .project_only_adds = true}};
  static inline const ListSetting allowed_dirs{
      {.key = "tools.allowed_dirs",
       .help = "The folders of the project in which an agent may change files.",
       .by_default = R"(["."])",
       .in_project = InProject::needs_trust_to_override}};
  static inline const CountSetting max_read_lines{
      {.key = "tools.max_read_lines", .help = "How many lines one call of `read_file` shows.", .by_default = "500"}};
};

struct PermissionsSection {
  static inline const ListSetting allow{
      {.key = "permissions.allow",
       .help = "Tool calls that run without a question, each written as `tool` or `tool(pattern)`.",
       .if_unset = "the mode decides which calls need a question",
       .in_project = InProject::needs_trust}};
  static inline const ListSetting deny{
      {.key = "permissions.deny",
       .help = "Tool calls that are always refused, each written as `tool` or `tool(pattern)`.",
       .if_unset = "only the policy and the mode refuse calls",
       .in_project = InProject::needs_trust,
       .project_only_adds = true}};
};

struct McpSection {
  static inline const TextSetting command{
      {.key = "mcp.*.command",
       .help = "The program of an MCP server that speaks over standard input and output. It runs outside the sandbox.",
       .if_unset = "the server needs a `url`",
       .in_project = InProject::needs_trust}};
  static inline const ListSetting args{{.key = "mcp.*.args",
                                        .help = "The arguments of that program.",
                                        .if_unset = "it gets none",
                                        .in_project = InProject::needs_trust}};
  static inline const TextMapSetting env{
      {.key = "mcp.*.env.*",
       .help =
           "The value of an environment variable for that program. `${NAME}` in it is taken from korun's environment.",
       .if_unset = "it gets only `PATH`, `HOME` and a few others",
       .in_project = InProject::needs_trust}};
  static inline const TextSetting url{{.key = "mcp.*.url",
                                       .help = "The address of an MCP server that speaks streamable HTTP.",
                                       .if_unset = "the server needs a `command`",
                                       .in_project = InProject::needs_trust}};
  static inline const TextMapSetting headers{
      {.key = "mcp.*.headers.*",
       .help = "The value of a header for that address. `${NAME}` in it is taken from korun's environment.",
       .if_unset = "no header is added",
       .in_project = InProject::needs_trust}};
  static inline const DurationSetting timeout{{.key = "mcp.*.timeout",
                                               .help = "How long the server may take to answer one request.",
                                               .by_default = "1m",
                                               .in_project = InProject::needs_trust}};
  static inline const FlagSetting disabled{{.key = "mcp.*.disabled",
                                            .help = "Whether to leave this server out.",
                                            .by_default = "false",
                                            .in_project = InProject::needs_trust}};
  static inline const FlagSetting auto_approve{
      {.key = "mcp.*.auto_approve",
       .help = "Whether all the server's tools run without a question in edit mode.",
       .by_default = "false",
       .in_project = InProject::needs_trust}};
  static inline const ListSetting auto_approve_tools{
      {.key = "mcp.*.auto_approve_tools",
       .help = "The server's tools that run without a question in edit mode.",
       .if_unset = "`auto_approve` decides for all of them",
       .in_project = InProject::needs_trust}};
  static inline const ListSetting read_only_tools{
      {.key = "mcp.*.read_only_tools",
       .help = "The server's tools that change nothing. They run without a question in every mode, and side by side.",
       .if_unset = "every tool is assumed to change something",
       .in_project = InProject::needs_trust}};
};

}  // namespace korun::config
