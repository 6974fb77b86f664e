#pragma once

#include "config/tool_settings.hpp"
#include "util/os/files.hpp"

// Between ACP's shapes and korun's.
namespace korun::acp {

struct AcpPrompt {
  std::string line;      // as the user would type it, with each linked file as an @mention
  std::string embedded;  // the texts that the editor sent along
};

Result<AcpPrompt> read_acp_prompt(const Json& blocks, const Path& project);
Result<std::vector<config::McpServerSettings>> read_acp_servers(const Json& list);

Json acp_text(std::string_view text);
// As a tool call's content.
Json acp_call_text(std::string_view text);
// A tool call's kind, content and locations, from the diff of one edit. The texts are those of its hunk.
Json acp_edit(std::string_view diff, const Path& project);
std::string_view acp_kind_of(const std::string& tool);

}  // namespace korun::acp
