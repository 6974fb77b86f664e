// MuninnDB's REST API. A key is valid for one vault, so all passages go into the one that is named.

#include "agent/knowledge/meaning.hpp"
#include "util/formats/url.hpp"
#include "util/net/http.hpp"

namespace korun::knowledge {
namespace {

Result<Json> call_muninn(const config::MuninnSettings& muninn, const std::string& method, const std::string& path,
                         Json body, const Scope& scope) {
  Url url = TRY(Url::parse(muninn.url));
  url.path = url.path.substr(0, url.path.find_last_not_of('/') + 1) + path;
  url.query = "vault=" + muninn.vault;
  // Muninn answers a text that it already has with the same id, so any request may be repeated.
  HttpRequest request{.method = method, .url = url.text(), .retries = 3};
  if (!muninn.api_key.empty()) request.headers["Authorization"] = "Bearer " + muninn.api_key;
  if (!body.is_null()) {
    body["vault"] = muninn.vault;
    request.headers["Content-Type"] = "application/json";
    request.body = dump_json(body);
  }
  const HttpResponse response = TRY(send_http(request, scope));
  if (response.succeeded() || (method == "DELETE" && response.status == 404))
    return parse_json(response.body, "Muninn's answer").value_or(Json());
  const bool is_locked = response.status == 401 || response.status == 403;
  return fail(Fault::unavailable, "Muninn at {} answered with the status {}; check rag.muninn.{}", url.origin(),
              response.status, is_locked ? "api_key, which must be for the vault " + muninn.vault : "url");
}

Result<Strings> store_engrams(const config::MuninnSettings& muninn, const std::vector<Passage>& passages,
                              const Scope& scope) {
  static const Pattern plain(R"(^[\w-]{1,64}$)");
  Strings ids;
  for (const auto& passage : passages) {
    const Json engram{{"concept", shorten(passage.title(), 500)},
                      {"content", passage.text},
                      {"tags", Json::array({is_page(passage.source) ? "web" : "common"})}};
    ids.push_back(text_at(TRY(call_muninn(muninn, "POST", "/api/engrams", engram, scope)), "id"));
    if (!plain.found_in(ids.back())) return fail("the server at rag.muninn.url gave no id for a stored text");
  }
  return ids;
}

Result<Nearness> activate_engrams(const config::MuninnSettings& muninn, const std::string& query, std::size_t wanted,
                                  const Scope& scope) {
  const Json question{{"context", Json::array({query})}, {"max_results", wanted}};
  const Json answer = TRY(call_muninn(muninn, "POST", "/api/activate", question, scope));
  std::map<std::string, double, std::less<>> scores;
  for (const auto& each : field(answer, "activations")) scores.emplace(text_at(each, "id"), number_at(each, "score"));
  return [scores](std::string_view id) {
    const auto found = scores.find(id);
    return found == scores.end() ? std::nullopt : std::optional(found->second);
  };
}

Result<> forget_engram(const config::MuninnSettings& muninn, const std::string& id, const Scope& scope) {
  TRY(call_muninn(muninn, "DELETE", "/api/engrams/" + id, nullptr, scope));
  return {};
}

}  // namespace

MeaningSource muninn_source(const config::MuninnSettings& settings) {
  return {.name = "Muninn",
          .space = fmt::format("vault {} at {}", settings.vault, Url::parse(settings.url).value_or(Url()).shown()),
          .batch = 8,
          .imprint = std::bind_front(store_engrams, settings),
          .ask = std::bind_front(activate_engrams, settings),
          .forget = std::bind_front(forget_engram, settings)};
}

}  // namespace korun::knowledge
