#include "agent/rpc/mcp_client.hpp"

#include "agent/rpc/mcp_headers.hpp"
#include "agent/rpc/mcp_versions.hpp"
#include "config/version.hpp"
#include "util/formats/url.hpp"

namespace korun::rpc {
namespace {

constexpr Duration patience_for_discovery = std::chrono::seconds(2);
constexpr std::size_t most_mcp_tools = 500;
constexpr int most_mcp_rounds = 50;

Json client_information() { return {{"name", "korun"}, {"version", config::korun_version()}}; }

Json stateless_metadata() {
  return {{mcp_version_key, stateless_version},
          {"io.modelcontextprotocol/clientCapabilities", Json::object()},
          {"io.modelcontextprotocol/clientInfo", client_information()}};
}

// With each ${NAME} filled in from korun's environment, so that a settings file need hold no key.
Result<Environment> filled_in(Environment values, Secrets& secrets) {
  static const Pattern reference(R"(\$\{(\w+)\})");
  for (auto& [name, value] : values) {
    const std::string written = value;
    for (const auto& found : reference.find_all(written)) {
      const std::string wanted(found[1]);
      if (variable(wanted).empty())
        return fail(Fault::bad_input, "{} needs the variable {}, which is not set", name, wanted);
      value = replace_all(value, found[0], variable(wanted));
    }
    if (is_secret_name(name)) secrets.add(value.substr(value.rfind(' ') + 1));
  }
  return values;
}

// None of the user's keys, unless the settings pass it on, and as in KodRun nothing for the dynamic linker.
Environment server_environment(Environment given) {
  static const Globs passed(
      {"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LC_*", "TZ", "TMPDIR", "*_PROXY", "*_proxy", "SSL_CERT_*"});
  std::erase_if(given,
                [](const auto& each) { return each.first.starts_with("LD_") || each.first.starts_with("DYLD_"); });
  for (const auto& [name, value] : own_environment()) {
    if (passed.match(name)) given.emplace(name, value);
  }
  return given;
}

// korun declares no capability, so a server may only ask whether it is there.
Result<Json> serve_mcp_server(const std::string& method, const Json& /*params*/) {
  if (method == "ping") return Json::object();
  return fail(Fault::missing, "korun does not offer {}", method);
}

std::string text_of_content(const Json& block) {
  const Json& holder = block.contains("resource") ? block["resource"] : block;
  if (holder.contains("text")) return text_at(holder, "text");
  if (text_at(block, "type") == "resource_link") return fmt::format("[link: {}]", text_at(block, "uri"));
  return fmt::format("[{} left out: {}]", text_at(block, "type"), text_at(holder, "mimeType"));
}

}  // namespace

Result<std::unique_ptr<McpClient>> McpClient::connect(const config::McpServerSettings& server, const Path& folder,
                                                      const Scope& scope) {
  auto client = std::make_unique<McpClient>(server);
  if (const auto loaded = client->load(folder, scope); !loaded) return client->blamed(loaded.error());
  return client;
}

std::unexpected<Error> McpClient::blamed(const Error& error) const {
  return fail(error.fault, "the MCP server {}: {}", server_.name, secrets_.mask(error.message));
}

Result<> McpClient::open_transport(const Path& folder, const Scope& scope) {
  transport_.reset();
  // The transport is reached through a pointer of its own, as its thread may still send while it is being destroyed.
  const auto carrier = std::make_shared<RpcTransport*>();
  const auto send = [carrier](const Json& message, Duration timeout, const Scope& within) {
    return (*carrier)->send(message, timeout, within);
  };
  peer_ = std::make_unique<RpcPeer>(send, serve_mcp_server, "notifications/cancelled");
  if (server_.command.empty()) {
    HttpHeaders headers = TRY(filled_in(server_.headers, secrets_));
    transport_ =
        mcp_http_transport(server_.url, std::move(headers), std::bind_front(&McpClient::headers_of_call, this), *peer_);
  } else {
    Environment given = TRY(filled_in(server_.environment, secrets_));
    Command command{server_.command, folder, server_environment(std::move(given))};
    transport_ = TRY(program_transport(std::move(command), *peer_, scope));
  }
  *carrier = transport_.get();
  transport_->start();
  return {};
}

HttpHeaders McpClient::headers_of_call(const std::string& tool, const Json& arguments) const {
  const auto found = std::ranges::find(tools_, tool, &McpTool::name);
  if (found == tools_.end()) return {};
  return mirrored_arguments(found->schema, arguments).value_or(HttpHeaders());
}

Result<Json> McpClient::discover(Duration timeout, const Scope& scope) {
  Json result = TRY(peer_->call("server/discover", {{"_meta", stateless_metadata()}}, timeout, scope));
  const Strings versions = strings_at(result, "supportedVersions");
  if (!has(versions, stateless_version))
    return fail("it speaks only the protocol versions [{}]", printable(join(versions, ", ")));
  stateless_ = true;
  return result;
}

Result<Json> McpClient::initialize(const Scope& scope) {
  const Json params = {{"protocolVersion", handshake_versions[0]},
                       {"capabilities", Json::object()},
                       {"clientInfo", client_information()}};
  Json result = TRY(peer_->call("initialize", params, server_.timeout, scope));
  const std::string version = text_at(result, "protocolVersion");
  if (!has(handshake_versions, version))
    return fail("it speaks the protocol version '{}', which korun does not", printable(version));
  TRY(peer_->notify("notifications/initialized", Json::object(), scope));
  return result;
}

Result<> McpClient::load(const Path& folder, const Scope& scope) {
  TRY(open_transport(folder, scope));
  auto hello = discover(std::min(patience_for_discovery, server_.timeout), scope);
  if (!hello && hello.error().fault != Fault::cancelled) {
    const bool was_silent = hello.error().fault == Fault::unavailable;
    // Some older servers exit when anything comes before the handshake.
    if (peer_->closed()) TRY(open_transport(folder, scope));
    hello = initialize(scope);
    // A newer one may only have been slow to start.
    if (!hello && hello.error().fault == Fault::failed && was_silent) hello = discover(server_.timeout, scope);
  }
  const Json greeting = TRY(std::move(hello));
  return field(greeting, "capabilities").contains("tools") ? list_tools(scope) : Result<>();
}

Result<> McpClient::list_tools(const Scope& scope) {
  static const Pattern plain_name(R"(^[\w./-]{1,128}$)");
  Json params = Json::object();
  for (int page = 0; page < most_mcp_rounds; ++page) {
    const Json result = TRY(request("tools/list", params, scope));
    if (!field(result, "tools").is_array()) return fail("its answer to tools/list holds no list");
    for (const auto& each : result["tools"]) {
      McpTool tool{text_at(each, "name"), printable(text_at(each, "description")), field(each, "inputSchema")};
      const Json& properties = field(tool.schema, "properties");
      if (!plain_name.found_in(tool.name) || !tool.schema.is_object() ||
          !(properties.is_null() || properties.is_object()))
        return fail("its tool '{}' lacks a plain name or a valid inputSchema", shorten(printable(tool.name), 100));
      if (std::ranges::count(tools_, tool.name, &McpTool::name) > 0)
        return fail("it lists the tool {} twice", tool.name);
      if (tools_.size() == most_mcp_tools) return fail("it has more than {} tools", most_mcp_tools);
      // The protocol wants such a tool left out, and the others kept.
      if (stateless_ && server_.command.empty() && !mirrored_arguments(tool.schema, {})) continue;
      tools_.push_back(std::move(tool));
    }
    if (text_at(result, "nextCursor").empty()) return {};
    params["cursor"] = result["nextCursor"];
  }
  return fail("its list of tools has more than {} pages", most_mcp_rounds);
}

// Calls that find the session ended at the same time share one new session.
Result<Json> McpClient::call_in_session(const std::string& method, const Json& params, const Scope& scope) {
  std::unique_lock lock(session_mutex_);
  const int renewals_before = renewals_;
  lock.unlock();
  auto result = peer_->call(method, params, server_.timeout, scope);
  if (result || result.error().fault != Fault::conflict) return result;
  lock.lock();
  if (renewals_ == renewals_before) {
    TRY(initialize(scope));
    ++renewals_;
  }
  lock.unlock();
  return peer_->call(method, params, server_.timeout, scope);
}

Result<Json> McpClient::request(const std::string& method, Json params, const Scope& scope) {
  if (stateless_) params["_meta"] = stateless_metadata();
  for (int round = 0; round < most_mcp_rounds; ++round) {
    Json result = TRY(call_in_session(method, params, scope));
    if (text_at(result, "resultType") != "input_required") return result;
    if (!field(result, "inputRequests").empty() || !result.contains("requestState"))
      return fail("it asks for input, which korun does not give to a server");
    params["requestState"] = result["requestState"];
  }
  return fail("it put off its answer {} times", most_mcp_rounds);
}

Result<McpAnswer> McpClient::call(const std::string& tool, const Json& arguments, const Scope& scope) {
  auto result = request("tools/call", {{"name", tool}, {"arguments", arguments}}, scope);
  if (!result) return blamed(result.error());
  if (!field(*result, "content").is_array() && !result->contains("structuredContent"))
    return blamed({Fault::failed, "its answer has no content"});
  secrets_.mask_strings_in(*result);
  Strings parts;
  for (const auto& block : field(*result, "content")) parts.push_back(text_of_content(block));
  const Json& structured = field(*result, "structuredContent");
  if (parts.empty() && !structured.is_null()) parts.push_back(dump_json(structured));
  return McpAnswer{printable(join(parts, "\n")), structured, field(*result, "isError") == true};
}

}  // namespace korun::rpc
