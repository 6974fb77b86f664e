#include "faces/acp/acp_content.hpp"

#include "run/lanes/excerpts.hpp"
#include "util/core/hash.hpp"
#include "util/formats/url.hpp"

namespace korun::acp {
namespace {

constexpr std::size_t largest_acp_prompt = std::size_t{1} << 20U;
constexpr std::size_t most_acp_servers = 32;

// Empty unless it names a local file.
Path file_in_uri(std::string_view uri) {
  if (!uri.starts_with("file:///")) return {};
  uri = uri.substr(0, uri.find_first_of("?#")).substr(7);
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    const std::string escaped = uri[at] == '%' ? from_hex(uri.substr(at + 1, 2)) : "";
    path += escaped.empty() ? uri[at] : escaped[0];
    at += escaped.size() * 2;
  }
  return path;
}

std::string name_in_uri(const std::string& uri, const Path& project) {
  const Path file = file_in_uri(uri);
  if (file.empty()) return uri;
  return is_inside(real_path(file), project) ? real_path(file).lexically_relative(project) : file;
}

std::map<std::string, std::string> named_values(const Json& list) {
  std::map<std::string, std::string> values;
  for (const auto& each : list) values[text_at(each, "name")] = text_at(each, "value");
  return values;
}

}  // namespace

Result<AcpPrompt> read_acp_prompt(const Json& blocks, const Path& project) {
  if (!blocks.is_array()) return fail(Fault::bad_input, "the prompt must be a list of content blocks");
  AcpPrompt prompt;
  for (const auto& block : blocks) {
    const std::string type = text_at(block, "type");
    const Json& resource = type == "resource" ? field(block, "resource") : block;
    const std::string uri = text_at(resource, "uri");
    std::string words = name_in_uri(uri, project);
    if (type == "text") {
      words = text_at(block, "text");
    } else if (type == "resource_link") {
      if (!file_in_uri(uri).empty()) words = fmt::format("@\"{}\"", words);
    } else if (type == "resource" && resource.contains("text")) {
      prompt.embedded +=
          fmt::format("The user attached this from {}:\n{}", words, lanes::fenced(text_at(resource, "text")));
    } else {
      return fail(Fault::bad_input, "korun takes text and files of text, and this {} block is neither",
                  shorten(type, 40));
    }
    const bool is_apart = prompt.line.empty() || prompt.line.ends_with(' ') || prompt.line.ends_with('\n');
    prompt.line += (is_apart || words.starts_with(' ') ? "" : " ") + words;
  }
  if (prompt.line.size() + prompt.embedded.size() > largest_acp_prompt)
    return fail(Fault::bad_input, "a prompt can be up to 1 MiB with its attachments; name large files instead");
  return prompt;
}

Result<std::vector<config::McpServerSettings>> read_acp_servers(const Json& list) {
  static const Pattern unfit(R"([^\w-])");
  if (list.size() > most_acp_servers)
    return fail(Fault::bad_input, "a session can have up to {} MCP servers", most_acp_servers);
  std::vector<config::McpServerSettings> servers;
  for (const auto& each : list) {
    config::McpServerSettings server{.name = unfit.replace_all(text_at(each, "name"), "_").substr(0, 32)};
    if (text_at(each, "type") == "http" && Url::parse(text_at(each, "url"))) {
      server.url = text_at(each, "url");
      for (const auto& [name, value] : named_values(field(each, "headers"))) server.headers[lower(name)] = value;
    } else if (!text_at(each, "command").empty()) {
      server.command = {text_at(each, "command")};
      append(server.command, strings_at(each, "args"));
      server.environment = named_values(field(each, "env"));
    } else {
      return fail(Fault::bad_input, "the MCP server '{}' needs a command, or the type http and a URL", server.name);
    }
    if (server.name.empty() || std::ranges::count(servers, server.name, &config::McpServerSettings::name) > 0)
      return fail(Fault::bad_input, "each MCP server needs a name of its own, and '{}' is none", server.name);
    servers.push_back(std::move(server));
  }
  return servers;
}

Json acp_text(std::string_view text) { return {{"type", "text"}, {"text", printable(text)}}; }

Json acp_call_text(std::string_view text) { return {{"type", "content"}, {"content", acp_text(text)}}; }

Json acp_edit(std::string_view diff, const Path& project) {
  static const Pattern head(R"(^--- a/(.*)\n\+\+\+ b/.*\n@@ -(\d+),\d+ \+\d+,\d+ @@\n)");
  const auto found = head.find(diff);
  if (!found) return {{"kind", "edit"}, {"content", Json::array({acp_call_text(lanes::fenced(diff, "diff"))})}};
  std::string before;
  std::string after;
  for (const auto line : split(diff.substr((*found)[0].size()), '\n')) {
    const std::string_view text = line.substr(line.empty() ? 0 : 1);
    if (!line.starts_with('+')) before.append(text).push_back('\n');
    if (!line.starts_with('-')) after.append(text).push_back('\n');
  }
  const std::string path = project / (*found)[1];
  const std::int64_t line = parse_integer((*found)[2]).value_or(0);
  const Json change = {
      {"type", "diff"}, {"path", path}, {"oldText", line == 0 ? Json() : Json(before)}, {"newText", after}};
  const Json location = {{"path", path}, {"line", std::max<std::int64_t>(line, 1)}};
  return {{"kind", "edit"}, {"content", Json::array({change})}, {"locations", Json::array({location})}};
}

std::string_view acp_kind_of(const std::string& tool) {
  static constexpr auto kinds = std::to_array<std::pair<const char*, const char*>>({
      {"read", "read_file list_dir"},
      {"edit", "edit_file write_file create_dir"},
      {"delete", "delete_file"},
      {"move", "move_file"},
      {"search", "grep find_files"},
      {"execute", "bash"},
      {"fetch", "web_fetch"},
  });
  for (const auto& [kind, tools] : kinds) {
    if (has(split(tools, ' '), config::usual_tool_name(tool))) return kind;
  }
  return "other";
}

}  // namespace korun::acp
