#pragma once

#include "config/hook_settings.hpp"
#include "config/sections/knowledge.hpp"
#include "config/settings.hpp"
#include "config/tool_settings.hpp"

namespace korun::config {

struct MuninnSettings {
  std::string url;
  std::string vault;
  std::string api_key;
};

// The section rag. Keywords need none of it.
struct SearchSettings {
  bool enabled = false;  // the index is kept up in the background, and its best passages go with each prompt
  std::optional<ProviderSettings> embedder;  // at most one of these two, and only if it is enabled
  std::optional<MuninnSettings> muninn;
  std::size_t chunk_lines = RagSection::chunk_size.default_value();
  std::size_t overlap_lines = to_count(RagSection::chunk_overlap.default_value());
  std::size_t top_k = RagSection::top_k.default_value();
  std::size_t review_bytes = to_count(RagSection::review_budget_bytes.default_value());
  std::string folder;  // of the index, in the project; empty for the state folder
};

// The sections rules, snippets, rag and hooks, and what else bears on the project's knowledge.
struct KnowledgeSettings {
  std::size_t reference_bytes = to_count(RulesSection::max_ref_size.default_value());  // zero for no limit
  bool rule_tool = RulesSection::use_tool.default_value();
  bool snippet_tool = SnippetsSection::use_tool.default_value();
  SearchSettings search;
  std::vector<Hook> hooks;
  ToolSettings tools;                                // its forbidden patterns include the hidden tests
  std::map<std::string, ProviderSettings> profiles;  // which a sub-agent may name
};

Result<KnowledgeSettings> read_knowledge_settings(const Settings& settings);

}  // namespace korun::config
