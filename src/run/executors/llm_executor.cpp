#include "run/executors/direct_executor.hpp"
#include "util/formats/url.hpp"
#include "util/net/http.hpp"

namespace korun {
namespace {

constexpr std::string_view openrouter_origin = "https://openrouter.ai";

struct LlmServer {
  Url url;
  std::string key;
  std::string key_name;  // set if the server is known to need one
};

// A key goes only to its own vendor, or to the server that the user's own environment names. A ticket cannot send it
// elsewhere.
Result<LlmServer> llm_server_of(const ExecutorEnv& executor_env, const Ticket& ticket, const Json& inputs) {
  const auto key_named = [&](const std::string& name) {
    return variable(name).empty() && executor_env.dotenv.contains(name) ? executor_env.dotenv.at(name) : variable(name);
  };
  const std::string own = variable("KORU_LLM_ENDPOINT");
  const Strings choices = {text_at(inputs, "llm_endpoint"), ticket.executor.handler, own,
                           fmt::format("{}/api/v1/chat/completions", openrouter_origin)};
  const Url url = TRY(Url::parse(*std::ranges::find_if(choices, [](const auto& each) { return !each.empty(); })));
  if (url.origin() == openrouter_origin) return LlmServer{url, key_named("OPENROUTER_API_KEY"), "OPENROUTER_API_KEY"};
  if (url.origin() == "https://api.openai.com") return LlmServer{url, key_named("OPENAI_API_KEY"), "OPENAI_API_KEY"};
  if (own.empty() || TRY(Url::parse(own)).origin() != url.origin()) return LlmServer{url};
  return LlmServer{url, key_named(key_named("OPENAI_API_KEY").empty() ? "OPENROUTER_API_KEY" : "OPENAI_API_KEY")};
}

std::string llm_request(const Ticket& ticket) {
  Strings parts = {std::string(trim(own_prompt(ticket)))};
  if (parts[0].empty()) parts[0] = trim(ticket.description).empty() ? ticket.name : trim(ticket.description);
  // Notes alone are not sent, as koru keeps earlier answers there.
  const Strings dialogue = dialogue_of(ticket);
  parts.insert(parts.end(),
               std::ranges::find_if(dialogue, [](const auto& each) { return each.starts_with("Question: "); }),
               dialogue.end());
  return join(parts, "\n\n");
}

Json completion_body(const ExecutorEnv& executor_env, const Ticket& ticket, const Json& inputs) {
  const std::string model = text_at(inputs, "llm_model");
  Json body = {{"model", model.empty() ? "openai/gpt-4o-mini" : model},
               {"messages", Json::array()},
               {"temperature", number_at(inputs, "llm_temperature")}};
  for (const auto& [role, text] :
       {std::pair{"system", text_at(inputs, "system_prompt")}, std::pair{"user", llm_request(ticket)}}) {
    if (!text.empty()) body["messages"].push_back({{"role", role}, {"content", executor_env.secrets.mask(text)}});
  }
  if (field(inputs, "llm_max_tokens").is_number_integer()) body["max_tokens"] = inputs["llm_max_tokens"];
  if (const Json& schema = field(inputs, "response_schema"); schema.is_object())
    body["response_format"] = {{"type", "json_schema"},
                               {"json_schema", {{"name", "ticket_response"}, {"schema", schema}}}};
  return body;
}

Result<ExecutorResult> run_llm_ticket(const ExecutorEnv& executor_env, const Ticket& ticket, const Context& context) {
  const Json inputs = TRY(executor_env.store.inputs_of(ticket.id));
  const LlmServer server = TRY(llm_server_of(executor_env, ticket, inputs));
  const Json body = completion_body(executor_env, ticket, inputs);
  const double seconds = number_at(inputs, "llm_timeout_seconds");
  HttpRequest request{.method = "POST",
                      .url = server.url.text(),
                      .headers = {{"content-type", "application/json"}},
                      .body = dump_json(body),
                      .stall_timeout = from_seconds(seconds > 0 ? std::min(seconds, 3600.0) : 60),
                      .retries = 3};
  if (!server.key.empty()) request.headers["authorization"] = "Bearer " + server.key;
  for (const auto& [name, header] :
       {std::pair{"KORU_LLM_HTTP_REFERER", "http-referer"}, std::pair{"KORU_LLM_X_TITLE", "x-title"}}) {
    if (!variable(name).empty()) request.headers[header] = variable(name);
  }
  context.progress("asking " + text_at(body, "model"));
  const HttpResponse response = TRY(send_http(request, context));
  if (!response.succeeded())
    return fail("{} gave {}: {}", server.url.shown(), response.status, head_and_tail(trim(response.body), 500));
  const Json reply = TRY(parse_json(response.body, "the model's reply"));
  if (!field(reply, "error").is_null())
    return fail("{} says: {}", server.url.shown(), shorten(dump_json(reply["error"]), 500));
  const Json& choices = field(reply, "choices");
  const Json choice = choices.is_array() && !choices.empty() ? choices[0] : Json();
  const std::string answer = executor_env.cleaned(text_at(field(choice, "message"), "content"));
  const std::string model = text_at(reply.contains("model") ? reply : body, "model");
  const double tokens =
      number_at(field(reply, "usage"), "prompt_tokens") + number_at(field(reply, "usage"), "completion_tokens");
  ExecutorResult end{.summary = printable(model) + " answered",
                     .result = {{"exit_code", 0},
                                {"stdout", head_and_tail(answer, 100'000)},
                                {"llm_model", model},
                                {"usage", field(reply, "usage")}},
                     .spend = {.tokens = to_count(tokens)}};
  if (!verify_command_of(ticket).empty() || !ticket.inputs.verify_profile.empty())
    end.summary += "; its verify command was not run, as expect_files_changed is false";
  if (trim(answer).empty()) end.failure = "the model's reply was empty";
  if (text_at(choice, "finish_reason") == "length")
    end.failure = "the model's reply was cut off; raise inputs.llm_max_tokens";
  if (!end.failure.empty()) end.result["exit_code"] = 1;
  return end;
}

}  // namespace

Executor llm_executor(const ExecutorEnv& executor_env) {
  Executor executor = direct_executor(executor_env, std::bind_front(run_llm_ticket, std::cref(executor_env)));
  // A missing key is no fault of the ticket's, so it stays open.
  executor.obstacle = [&executor_env](const Ticket& ticket, const Context&) -> Result<std::string> {
    const auto server = llm_server_of(executor_env, ticket, TRY(executor_env.store.inputs_of(ticket.id)));
    if (server && server->key.empty() && !server->key_name.empty())
      return fmt::format("it needs {}, or a server of your own in KORU_LLM_ENDPOINT", server->key_name);
    return executor_env.lacks_trust();
  };
  return executor;
}

}  // namespace korun
