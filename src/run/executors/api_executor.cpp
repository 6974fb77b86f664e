#include "run/executors/direct_executor.hpp"
#include "tickets/fields.hpp"
#include "util/formats/url.hpp"
#include "util/net/http.hpp"

namespace korun::executors {
namespace {

Result<HttpRequest> api_request_of(const tickets::Ticket& ticket, const Json& inputs) {
  const Strings idempotent = {"get", "head", "put", "delete", "options"};
  HttpRequest request{.url = std::string(trim(text_at(inputs, "api_endpoint"))), .retries = 3};
  if (request.url.empty()) request.url = trim(ticket.executor.handler);
  if (request.url.empty()) return fail("it has neither inputs.api_endpoint nor executor.handler to call");
  const std::string method = lower(trim(text_at(inputs, "api_method")));
  if (!method.empty() && !has(idempotent, method) && method != "post" && method != "patch")
    return fail("inputs.api_method is '{}'; use GET, HEAD, POST, PUT, PATCH, DELETE or OPTIONS", method);
  if (!method.empty()) request.method = method;
  for (char& letter : request.method) letter = static_cast<char>(std::toupper(letter));
  for (const auto& [name, value] : field(inputs, "api_headers").items())
    request.headers[lower(name)] = tickets::scalar_as_text(value);
  request.repeatable = method.empty() || has(idempotent, method) || request.headers.contains("idempotency-key");
  if (const Json& body = field(inputs, "api_body"); !body.is_null()) {
    const std::string& type = request.headers.try_emplace("content-type", "application/json").first->second;
    request.body = body.is_string() && !type.contains("json") ? body.get<std::string>() : dump_json(body);
  }
  const double seconds = number_at(inputs, "api_timeout_seconds");
  request.stall_timeout = from_seconds(seconds > 0 ? std::min(seconds, 3600.0) : 30);
  return request;
}

Result<std::string> call_in_words(const HttpRequest& request) {
  return fmt::format("{} {}", request.method, TRY(Url::parse(request.url)).shown());
}

// Only reads are redirected, and the ticket's headers stay with the server that it names.
Result<HttpResponse> send_following(HttpRequest request, const Scope& scope) {
  for (int hops = 0;; ++hops) {
    HttpResponse response = TRY(send_http(request, scope));
    const bool reads = request.method == "GET" || request.method == "HEAD";
    if (response.status / 100 != 3 || response.header("location").empty() || !reads || hops == 5) return response;
    const Url from = TRY(Url::parse(request.url));
    const Url to = TRY(from.follow(response.header("location")));
    if (to.origin() != from.origin()) request.headers.clear();
    request.url = to.text();
  }
}

Result<ExecutorResult> run_api_ticket(const ExecutorEnv& executor_env, const tickets::Ticket& ticket,
                                      const Context& context) {
  const HttpRequest request = TRY(api_request_of(ticket, TRY(executor_env.store.inputs_of(ticket.id))));
  const std::string call = TRY(call_in_words(request));
  context.progress(call);
  const HttpResponse response = TRY(send_following(request, context));
  // A server may echo what it was sent.
  Secrets sent;
  for (const auto& [name, value] : request.headers)
    sent.add(is_secret_name(name) ? value.substr(value.rfind(' ') + 1) : "");
  const std::string body = executor_env.cleaned(without_credentials(sent.mask(std::string(trim(response.body)))));
  ExecutorResult end{.summary = fmt::format("{} gave {}", call, response.status),
                     .result = {{"exit_code", response.succeeded() ? 0 : 1},
                                {"status_code", response.status},
                                {"stdout", head_and_tail(body, 4000)}}};
  if (!response.succeeded()) end.failure = end.summary + (body.empty() ? "" : ": " + head_and_tail(body, 500));
  return end;
}

}  // namespace

Result<std::string> describe_api_call(const tickets::Store& store, const tickets::Ticket& ticket) {
  const auto request = api_request_of(ticket, TRY(store.inputs_of(ticket.id)));
  const auto call = request ? call_in_words(*request) : std::unexpected(request.error());
  return call ? *call : call.error().message;
}

queue::Executor api_executor(const ExecutorEnv& executor_env) {
  return direct_executor(executor_env, std::bind_front(run_api_ticket, std::cref(executor_env)));
}

}  // namespace korun::executors
