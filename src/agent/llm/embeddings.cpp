#include "agent/llm/embeddings.hpp"

#include <cmath>

#include "agent/llm/refusal.hpp"
#include "agent/llm/wire.hpp"
#include "util/core/pattern.hpp"

namespace korun {
namespace {

constexpr std::size_t shortest_embedded_text = 200;

// Empty if it is no list of numbers with a length.
Embedding unit_vector(const Json& numbers) {
  double squares = 0;
  for (const auto& each : numbers) {
    if (!each.is_number()) return {};
    squares += each.get<double>() * each.get<double>();
  }
  if (!std::isnormal(squares)) return {};
  Embedding vector;
  vector.reserve(numbers.size());
  for (const auto& each : numbers) vector.push_back(static_cast<float>(each.get<double>() / std::sqrt(squares)));
  return vector;
}

std::vector<Embedding> embeddings_in(const Json& answer) {
  std::vector<Embedding> all;
  for (const auto& each : field(answer, "embeddings")) all.push_back(unit_vector(each));
  std::multimap<double, Embedding> by_index;
  for (const auto& each : field(answer, "data"))
    by_index.emplace(number_at(each, "index"), unit_vector(field(each, "embedding")));
  for (auto& [index, vector] : by_index) all.push_back(std::move(vector));
  return all;
}

// False if they are short already.
bool halve_texts(Strings& texts) {
  const std::size_t limit = std::ranges::max(texts, {}, &std::string::size).size() / 2;
  if (limit < shortest_embedded_text) return false;
  for (auto& text : texts) text = shorten(text, limit);
  return true;
}

}  // namespace

Result<std::vector<Embedding>> embed_texts(const ProviderSettings& provider, Strings texts, const Scope& scope) {
  static const Pattern too_long("(?i)too (?:large|long)|context (?:length|size)");
  if (provider.type == ProviderSettings::Type::anthropic) return fail(Fault::bad_input, "Anthropic has no embeddings");
  if (provider.model.empty()) return fail(Fault::bad_input, "the profile for embeddings names no model");
  if (texts.empty()) return std::vector<Embedding>();
  const char* path = provider.type == ProviderSettings::Type::ollama ? "/api/embed" : "/embeddings";
  HttpResponse response;
  do {
    HttpRequest request = TRY(provider_request(provider, path, {{"model", provider.model}, {"input", texts}}));
    request.retries = 2;
    response = TRY(send_http(request, scope));
  } while (!response.succeeded() && too_long.found_in(response.body) && halve_texts(texts));
  if (!response.succeeded()) {
    // The remedy that it ends with is for a chat model.
    Error error = error_of_refusal(response, provider);
    error.message.resize(std::min(error.message.size(), error.message.rfind("; ")));
    return std::unexpected(std::move(error));
  }
  auto all = embeddings_in(parse_json(response.body, "the answer").value_or(Json()));
  const auto is_whole = [&](const Embedding& each) { return !each.empty() && each.size() == all.front().size(); };
  if (all.size() == texts.size() && std::ranges::all_of(all, is_whole)) return all;
  return fail("the model server at {} did not give one vector for each text", shown_address(provider));
}

}  // namespace korun
