#include "agent/llm/embeddings.hpp"

#include <cmath>

#include "agent/llm/refusal.hpp"
#include "agent/llm/wire.hpp"
#include "util/core/pattern.hpp"

namespace korun::llm {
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

// False if they are short already.
bool halve_texts(Strings& texts) {
  const std::size_t limit = std::ranges::max(texts, {}, &std::string::size).size() / 2;
  if (limit < shortest_embedded_text) return false;
  for (auto& text : texts) text = shorten(text, limit);
  return true;
}

}  // namespace

Result<std::vector<Embedding>> embed_texts(const config::ProviderSettings& provider, Strings texts,
                                           const Scope& scope) {
  static const Pattern too_long("(?i)too (?:large|long)|context (?:length|size)");
  const auto& format = wire_of(provider).embeddings;
  if (!format) return fail(Fault::bad_input, "{} has no embeddings", wire_of(provider).title);
  if (provider.model.empty()) return fail(Fault::bad_input, "the profile for embeddings names no model");
  if (texts.empty()) return std::vector<Embedding>();
  HttpResponse response;
  do {
    HttpRequest request = TRY(provider_request(provider, format->path, {{"model", provider.model}, {"input", texts}}));
    request.retries = 2;
    response = TRY(send_http(request, scope));
  } while (!response.succeeded() && too_long.found_in(response.body) && halve_texts(texts));
  if (!response.succeeded()) {
    // The remedy that it ends with is for a chat model.
    Error error = error_of_refusal(response, provider);
    error.message.resize(std::min(error.message.size(), error.message.rfind("; ")));
    return std::unexpected(std::move(error));
  }
  std::vector<Embedding> all;
  std::ranges::transform(format->vectors(parse_json(response.body, "the answer").value_or(Json())),
                         std::back_inserter(all), unit_vector);
  const auto is_whole = [&](const Embedding& each) { return !each.empty() && each.size() == all.front().size(); };
  if (all.size() == texts.size() && std::ranges::all_of(all, is_whole)) return all;
  return fail("the model server at {} did not give one vector for each text", shown_address(provider));
}

}  // namespace korun::llm
