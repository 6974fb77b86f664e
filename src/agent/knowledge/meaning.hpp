#pragma once

#include "agent/knowledge/passages.hpp"
#include "config/knowledge_settings.hpp"
#include "util/core/scope.hpp"

namespace korun::knowledge {

// How near a passage is to a query, given its imprint. Empty if it is not near at all.
using Nearness = std::function<std::optional<double>(std::string_view imprint)>;

// A server that compares texts by their meaning. Of each passage it leaves an imprint, which the index keeps: a vector,
// or the id under which the server holds it.
struct MeaningSource {
  std::string name;   // for people
  std::string space;  // imprints of two spaces cannot be compared
  std::size_t batch = 1;
  std::function<Result<Strings>(const std::vector<Passage>&, const Scope&)> imprint;
  std::function<Result<Nearness>(const std::string& query, std::size_t wanted, const Scope&)> ask;
  std::function<Result<>(const std::string& imprint, const Scope&)> forget;  // empty if the server keeps nothing
};

MeaningSource embedding_source(const config::ProviderSettings& provider);
MeaningSource muninn_source(const config::MuninnSettings& settings);

}  // namespace korun::knowledge
