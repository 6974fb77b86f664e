#include <cstring>
#include <numeric>

#include "agent/knowledge/meaning.hpp"
#include "agent/llm/embeddings.hpp"
#include "agent/llm/refusal.hpp"

namespace korun::knowledge {
namespace {

constexpr std::size_t embedding_batch = 16;
constexpr Duration longest_wait_for_query = std::chrono::seconds(30);

Result<std::vector<llm::Embedding>> embed_as(const config::ProviderSettings& provider, std::string_view role,
                                             Strings texts, const Scope& scope) {
  // These models were trained with such a label before every text.
  if (provider.model.contains("nomic-embed-text")) {
    for (auto& text : texts) text.insert(0, fmt::format("search_{}: ", role));
  }
  auto vectors = llm::embed_texts(provider, std::move(texts), scope);
  if (vectors) return vectors;
  return fail(vectors.error().fault, "{}; check that rag.provider names a profile with an embedding model",
              vectors.error().message);
}

Result<Strings> embed_passages(const config::ProviderSettings& provider, const std::vector<Passage>& passages,
                               const Scope& scope) {
  Strings texts;
  for (const auto& passage : passages) texts.push_back(passage.title() + "\n" + passage.text);
  Strings imprints;
  for (const auto& vector : TRY(embed_as(provider, "document", std::move(texts), scope)))
    imprints.emplace_back(reinterpret_cast<const char*>(vector.data()), vector.size() * sizeof(float));
  return imprints;
}

Result<Nearness> embed_query(config::ProviderSettings provider, const std::string& query, std::size_t /*wanted*/,
                             const Scope& scope) {
  provider.timeout = std::min(provider.timeout, longest_wait_for_query);
  const llm::Embedding asked = TRY(embed_as(provider, "query", {query}, scope)).front();
  return [asked, other = llm::Embedding(asked.size())](std::string_view imprint) mutable -> std::optional<double> {
    if (imprint.size() != asked.size() * sizeof(float)) return std::nullopt;
    std::memcpy(other.data(), imprint.data(), imprint.size());
    return std::transform_reduce(asked.begin(), asked.end(), other.begin(), 0.0F);
  };
}

}  // namespace

MeaningSource embedding_source(const config::ProviderSettings& provider) {
  return {.name = provider.model,
          .space = provider.model + " at " + llm::shown_address(provider),
          .batch = embedding_batch,
          .imprint = std::bind_front(embed_passages, provider),
          .ask = std::bind_front(embed_query, provider)};
}

}  // namespace korun::knowledge
