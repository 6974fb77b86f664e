#include "agent/rpc/mcp_client.hpp"
#include "run/executors/direct_executor.hpp"

namespace korun::executors {
namespace {

constexpr std::size_t largest_stored_answer = 4000;

std::string mcp_tool_of(const tickets::Ticket& ticket, const Json& inputs) {
  const std::string written(trim(text_at(inputs, "mcp_tool")));
  return written.empty() ? std::string(trim(ticket.executor.handler)) : written;
}

// The server, and its own name for the tool.
Result<std::pair<config::McpServerSettings, std::string>> mcp_target(const config::ToolSettings& settings,
                                                                     const std::string& written) {
  if (written.empty()) return fail("it has neither inputs.mcp_tool nor executor.handler to call");
  Strings names;
  for (const auto& server : settings.servers) {
    for (const auto& prefix : {server.name + "/", "mcp_" + server.name + "_"}) {
      if (written.starts_with(prefix)) return std::pair{server, written.substr(prefix.size())};
    }
    names.push_back(server.name);
  }
  if (names.size() == 1) return std::pair{settings.servers[0], written};
  if (names.empty()) return fail("no MCP server is set up; add one under `mcp` in the settings");
  return fail("write the tool as SERVER/TOOL, with one of these servers: {}", join(names, ", "));
}

Result<ExecutorResult> run_mcp_ticket(const ExecutorEnv& executor_env, const Json& settings,
                                      const tickets::Ticket& ticket, const Context& context) {
  const Json inputs = TRY(executor_env.store.inputs_of(ticket.id));
  const config::ToolSettings tool_settings = TRY(config::read_tool_settings(settings));
  const auto [server, tool] = TRY(mcp_target(tool_settings, mcp_tool_of(ticket, inputs)));
  const Json& arguments = field(inputs, inputs.contains("mcp_arguments") ? "mcp_arguments" : "api_body");
  if (!arguments.is_null() && !arguments.is_object())
    return fail("the tool's arguments must be a map of names to values");
  const std::string call = fmt::format("{}/{}", server.name, printable(tool));
  context.progress("calling " + call);
  const auto client = TRY(rpc::McpClient::connect(server, executor_env.project, context));
  Strings names;
  for (const auto& each : client->tools()) names.push_back(each.name);
  if (!has(names, tool))
    return fail("the MCP server {} has no tool {}; it has: {}", server.name, tool, shorten(join(names, ", "), 500));
  rpc::McpAnswer answer = TRY(client->call(tool, arguments.is_null() ? Json::object() : arguments, context));
  const std::string text = executor_env.cleaned(answer.text);
  ExecutorResult end{
      .summary = call + " answered",
      .result = {{"exit_code", answer.is_error ? 1 : 0}, {"stdout", head_and_tail(text, largest_stored_answer)}}};
  executor_env.secrets.mask_strings_in(answer.structured);
  if (!answer.structured.is_null() && dump_json(answer.structured).size() <= largest_stored_answer)
    end.result["structured"] = answer.structured;
  if (answer.is_error) end.failure = fmt::format("{} failed: {}", call, head_and_tail(text, 500));
  return end;
}

}  // namespace

Result<std::string> describe_mcp_call(const tickets::Store& store, const tickets::Ticket& ticket) {
  return mcp_tool_of(ticket, TRY(store.inputs_of(ticket.id)));
}

queue::Executor mcp_executor(const ExecutorEnv& executor_env, const Json& settings) {
  return direct_executor(executor_env, std::bind_front(run_mcp_ticket, std::cref(executor_env), settings));
}

}  // namespace korun::executors
