#include "agent/llm/completion.hpp"
#include "run/executors/direct_executor.hpp"
#include "util/formats/url.hpp"

namespace korun::executors {
namespace {

constexpr std::string_view openrouter_origin = "https://openrouter.ai";

struct LlmServer {
  Url url;
  std::string key;
  std::string key_name;  // set if the server is known to need one
};

// A key goes only to its own vendor, or to the server that the user's own environment names. A ticket cannot send it
// elsewhere.
Result<LlmServer> llm_server_of(const ExecutorEnv& executor_env, const tickets::Ticket& ticket, const Json& inputs) {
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

std::string llm_request(const tickets::Ticket& ticket) {
  Strings parts = {std::string(trim(tickets::own_prompt(ticket)))};
  if (parts[0].empty()) parts[0] = trim(ticket.description).empty() ? ticket.name : trim(ticket.description);
  // Notes alone are not sent, as koru keeps earlier answers there.
  const Strings dialogue = tickets::dialogue_of(ticket);
  parts.insert(parts.end(),
               std::ranges::find_if(dialogue, [](const auto& each) { return each.starts_with("Question: "); }),
               dialogue.end());
  return join(parts, "\n\n");
}

llm::CompletionRequest completion_request(const ExecutorEnv& executor_env, const tickets::Ticket& ticket,
                                          const Json& inputs, const LlmServer& server) {
  const std::string model = text_at(inputs, "llm_model");
  const double seconds = number_at(inputs, "llm_timeout_seconds");
  llm::CompletionRequest request{.provider = {.type = config::ProviderType::openai,
                                              .base_url = server.url.text(),
                                              .model = model.empty() ? "openai/gpt-4o-mini" : model,
                                              .api_key = server.key,
                                              .timeout = from_seconds(seconds > 0 ? std::min(seconds, 3600.0) : 60),
                                              .temperature = number_at(inputs, "llm_temperature")},
                                 .max_tokens = to_count(number_at(inputs, "llm_max_tokens")),
                                 .schema_name = "ticket_response",
                                 .schema = field(inputs, "response_schema")};
  for (const auto& [role, text] : {std::pair{llm::ChatMessage::Role::system, text_at(inputs, "system_prompt")},
                                   std::pair{llm::ChatMessage::Role::user, llm_request(ticket)}}) {
    if (!text.empty()) request.messages.push_back({role, executor_env.secrets.mask(text)});
  }
  for (const auto& [name, header] :
       {std::pair{"KORU_LLM_HTTP_REFERER", "http-referer"}, std::pair{"KORU_LLM_X_TITLE", "x-title"}}) {
    if (!variable(name).empty()) request.headers[header] = variable(name);
  }
  return request;
}

Result<ExecutorResult> run_llm_ticket(const ExecutorEnv& executor_env, const tickets::Ticket& ticket,
                                      const Context& context) {
  const Json inputs = TRY(executor_env.store.inputs_of(ticket.id));
  const LlmServer server = TRY(llm_server_of(executor_env, ticket, inputs));
  const llm::CompletionRequest request = completion_request(executor_env, ticket, inputs, server);
  context.progress("asking " + request.provider.model);
  const auto [reply, model, usage] = TRY(llm::ask_for_completion(request, context));
  const std::string answer = executor_env.cleaned(reply.text);
  ExecutorResult end{
      .summary = printable(model) + " answered",
      .result = {{"exit_code", 0}, {"stdout", head_and_tail(answer, 100'000)}, {"llm_model", model}, {"usage", usage}},
      .spend = {.tokens = reply.input_tokens + reply.output_tokens}};
  if (!tickets::verify_command_of(ticket).empty() || !ticket.inputs.verify_profile.empty())
    end.summary += "; its verify command was not run, as expect_files_changed is false";
  if (trim(answer).empty()) end.failure = "the model's reply was empty";
  if (reply.ending == llm::ChatReply::Ending::cut_off)
    end.failure = "the model's reply was cut off; raise inputs.llm_max_tokens";
  if (!end.failure.empty()) end.result["exit_code"] = 1;
  return end;
}

}  // namespace

queue::Executor llm_executor(const ExecutorEnv& executor_env) {
  queue::Executor executor = direct_executor(executor_env, std::bind_front(run_llm_ticket, std::cref(executor_env)));
  // A missing key is no fault of the ticket's, so it stays open.
  executor.obstacle = [&executor_env](const tickets::Ticket& ticket, const Context&) -> Result<std::string> {
    const auto server = llm_server_of(executor_env, ticket, TRY(executor_env.store.inputs_of(ticket.id)));
    if (server && server->key.empty() && !server->key_name.empty())
      return fmt::format("it needs {}, or a server of your own in KORU_LLM_ENDPOINT", server->key_name);
    return executor_env.lacks_trust();
  };
  return executor;
}

}  // namespace korun::executors
