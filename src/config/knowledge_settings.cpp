#include "config/knowledge_settings.hpp"

#include "util/formats/url.hpp"

namespace korun::config {
namespace {

std::size_t whole_number_of(double amount) { return static_cast<std::size_t>(std::min(amount, 1e9)); }

Result<MuninnSettings> read_muninn(const Json& merged) {
  MuninnSettings muninn{.url = MuninnSection::url.in(merged),
                        .vault = MuninnSection::vault.in(merged),
                        .api_key = std::string(trim(MuninnSection::api_key.in(merged)))};
  if (const auto url = Url::parse(muninn.url); !url)
    return fail(Fault::bad_input, "rag.muninn.url is {}", url.error().message);
  static const Pattern plain(R"(^[\w-]{1,64}$)");
  if (!plain.found_in(muninn.vault))
    return fail(Fault::bad_input, "rag.muninn.vault is a name of at most 64 letters, digits, - and _");
  return muninn;
}

Result<SearchSettings> read_search(const Json& merged, const std::map<std::string, ProviderSettings>& profiles) {
  SearchSettings search{.enabled = RagSection::enabled.in(merged), .folder = RagSection::index_path.in(merged)};
  search.chunk_lines = RagSection::chunk_size.in(merged);
  search.overlap_lines = whole_number_of(RagSection::chunk_overlap.in(merged));
  search.top_k = RagSection::top_k.in(merged);
  if (const auto bytes = whole_number_of(RagSection::review_budget_bytes.in(merged)); bytes > 0)
    search.review_bytes = bytes;
  const bool by_muninn = RagSection::backend.in(merged) == "muninn";
  if (const std::string state = MuninnSection::state_dir.in(merged); by_muninn && !state.empty()) search.folder = state;
  if (!search.folder.empty()) search.folder = (Path(search.folder) / "").lexically_normal().parent_path();
  if (search.folder.starts_with('/') || search.folder.starts_with("..")) {
    return fail(Fault::bad_input, "the index folder {} is not inside the project; leave it out to use the state folder",
                printable(search.folder));
  }
  if (!search.enabled) return search;
  const std::string name = RagSection::provider.in(merged);
  if (by_muninn) {
    search.muninn = TRY(read_muninn(merged));
  } else if (profiles.contains(name)) {
    search.embedder = profiles.at(name);
  } else if (name != RagSection::provider.default_value()) {
    return fail(Fault::bad_input, "rag.provider is '{}', but providers has no such profile", printable(name));
  }
  return search;
}

}  // namespace

Result<KnowledgeSettings> read_knowledge_settings(const Settings& settings) {
  const Json& merged = settings.merged;
  KnowledgeSettings knowledge{.reference_bytes = whole_number_of(RulesSection::max_ref_size.in(merged)),
                              .rule_tool = RulesSection::use_tool.in(merged),
                              .snippet_tool = SnippetsSection::use_tool.in(merged),
                              .profiles = settings.profiles};
  knowledge.search = TRY(read_search(merged, settings.profiles));
  knowledge.hooks = TRY(read_hooks(merged));
  knowledge.tools = TRY(read_tool_settings(merged));
  for (const auto& gate : settings.gates) append(knowledge.tools.forbidden_patterns, gate.hidden);
  return knowledge;
}

}  // namespace korun::config
