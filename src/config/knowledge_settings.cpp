#include "config/knowledge_settings.hpp"

#include "util/formats/url.hpp"

namespace korun {
namespace {

std::size_t whole_number_at(const Json& section, std::string_view key, std::size_t usual) {
  return section.contains(key) ? static_cast<std::size_t>(std::min(number_at(section, key), 1e9)) : usual;
}

Result<MuninnSettings> read_muninn(const Json& section) {
  MuninnSettings muninn{.api_key = std::string(trim(text_at(section, "api_key")))};
  if (!text_at(section, "url").empty()) muninn.url = text_at(section, "url");
  if (!text_at(section, "vault").empty()) muninn.vault = text_at(section, "vault");
  if (const auto url = Url::parse(muninn.url); !url)
    return fail(Fault::bad_input, "rag.muninn.url is {}", url.error().message);
  static const Pattern plain(R"(^[\w-]{1,64}$)");
  if (!plain.found_in(muninn.vault))
    return fail(Fault::bad_input, "rag.muninn.vault is a name of at most 64 letters, digits, - and _");
  return muninn;
}

Result<SearchSettings> read_search(const Json& rag, const std::map<std::string, ProviderSettings>& profiles) {
  SearchSettings search{.enabled = field(rag, "enabled") == true, .folder = text_at(rag, "index_path")};
  search.chunk_lines = whole_number_at(rag, "chunk_size", search.chunk_lines);
  search.overlap_lines = whole_number_at(rag, "chunk_overlap", search.overlap_lines);
  search.top_k = whole_number_at(rag, "top_k", search.top_k);
  if (search.top_k > most_passages) return fail(Fault::bad_input, "rag.top_k can be at most {}", most_passages);
  if (const auto bytes = whole_number_at(rag, "review_budget_bytes", 0); bytes > 0) search.review_bytes = bytes;
  const bool by_muninn = text_at(rag, "backend") == "muninn";
  if (const std::string state = text_at(field(rag, "muninn"), "state_dir"); by_muninn && !state.empty())
    search.folder = state;
  if (!search.folder.empty()) search.folder = (Path(search.folder) / "").lexically_normal().parent_path();
  if (search.folder.starts_with('/') || search.folder.starts_with("..")) {
    return fail(Fault::bad_input, "the index folder {} is not inside the project; leave it out to use the state folder",
                printable(search.folder));
  }
  if (!search.enabled) return search;
  const std::string name = text_at(rag, "provider").empty() ? "default" : text_at(rag, "provider");
  if (by_muninn) {
    search.muninn = TRY(read_muninn(field(rag, "muninn")));
  } else if (profiles.contains(name)) {
    search.embedder = profiles.at(name);
  } else if (name != "default") {
    return fail(Fault::bad_input, "rag.provider is '{}', but providers has no such profile", printable(name));
  }
  return search;
}

}  // namespace

std::span<const KeyRule> knowledge_setting_rules() {
  using Type = KeyRule::Type;
  static constexpr auto rules = std::to_array<KeyRule>({
      {"rules.max_ref_size", Type::size},
      {"rules.use_tool", Type::flag},
      {"snippets.use_tool", Type::flag},
      {"rag.enabled", Type::flag},
      {"rag.backend", Type::choice, "local muninn"},
      {"rag.provider", Type::text},
      {"rag.chunk_size", Type::count},
      {"rag.chunk_overlap", Type::amount},
      {"rag.top_k", Type::count},
      {"rag.review_budget_bytes", Type::size},
      {"rag.index_path", Type::text},
      {"rag.muninn.url", Type::text},
      {"rag.muninn.vault", Type::text},
      {"rag.muninn.api_key", Type::text},
      {"rag.muninn.state_dir", Type::text},
      // KodRun has given these up too.
      {"rag.embedding_model", Type::unused},
      {"rag.index_dirs", Type::unused},
      {"rag.exclude_dirs", Type::unused},
      {"rag.max_chunks_per_file", Type::unused},
  });
  return rules;
}

Result<KnowledgeSettings> read_knowledge_settings(const Settings& settings) {
  const Json& rules = field(settings.merged, "rules");
  KnowledgeSettings knowledge{.rule_tool = field(rules, "use_tool") != false,
                              .snippet_tool = field(field(settings.merged, "snippets"), "use_tool") != false,
                              .profiles = settings.profiles};
  knowledge.reference_bytes = whole_number_at(rules, "max_ref_size", knowledge.reference_bytes);
  knowledge.search = TRY(read_search(field(settings.merged, "rag"), settings.profiles));
  knowledge.hooks = TRY(read_hooks(settings.merged));
  knowledge.tools = TRY(read_tool_settings(settings.merged));
  for (const auto& gate : settings.gates) append(knowledge.tools.forbidden_patterns, gate.hidden);
  return knowledge;
}

}  // namespace korun
