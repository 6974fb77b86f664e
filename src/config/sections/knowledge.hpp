#pragma once

#include "config/setting.hpp"

namespace korun::config {

constexpr std::size_t most_passages = 50;

struct RulesSection {
  static inline const SizeSetting max_ref_size{
      {.key = "rules.max_ref_size",
       .help = "How much of each file that a rule names with `@` goes into the prompt; 0 means all of it.",
       .by_default = "4KB"}};
  static inline const FlagSetting use_tool{
      {.key = "rules.use_tool",
       .help = "Whether the model gets the tool `get_rule`. Without it, the list of rules names files to read.",
       .by_default = "true"}};
};

struct SnippetsSection {
  static inline const FlagSetting use_tool{
      {.key = "snippets.use_tool",
       .help = "Whether the model gets the tool `snippets`. Without it, the list of snippets names files to read.",
       .by_default = "true"}};
};

struct RagSection {
  static inline const FlagSetting enabled{{.key = "rag.enabled",
                                           .help = "Whether documents are searched by meaning as well as by keywords, "
                                                   "and the best passages go with each prompt.",
                                           .by_default = "false"}};
  static inline const ChoiceSetting<std::string> backend{
      {.key = "rag.backend",
       .help = "What ranks passages by meaning: korun's own index, or a MuninnDB server.",
       .choices = "local muninn",
       .by_default = "local",
       .in_project = InProject::needs_trust}};
  static inline const TextSetting provider{{.key = "rag.provider",
                                            .help = "The profile, among `providers`, whose model makes the embeddings.",
                                            .by_default = "default",
                                            .in_project = InProject::needs_trust}};
  static inline const CountSetting chunk_size{
      {.key = "rag.chunk_size", .help = "How many lines one passage may have.", .by_default = "128"}};
  static inline const AmountSetting chunk_overlap{
      {.key = "rag.chunk_overlap",
       .help = "How many lines two passages share where a limit cuts the text.",
       .by_default = "16"}};
  static inline const CountSetting top_k{
      {.key = "rag.top_k", .help = "How many passages one search gives.", .most = most_passages, .by_default = "5"}};
  static inline const SizeSetting review_budget_bytes{
      {.key = "rag.review_budget_bytes",
       .help = "How much of a review's prompt may be passages from your documents.",
       .by_default = "24KB"}};
  static inline const TextSetting index_path{{.key = "rag.index_path",
                                              .help = "A folder inside the project for the search index.",
                                              .if_unset = "the index is kept in the state folder"}};
};

struct MuninnSection {
  static inline const TextSetting url{{.key = "rag.muninn.url",
                                       .help = "The address of the MuninnDB server.",
                                       .by_default = "http://127.0.0.1:8475",
                                       .in_project = InProject::needs_trust}};
  static inline const TextSetting vault{{.key = "rag.muninn.vault",
                                         .help = "The vault on that server. Give each project its own.",
                                         .by_default = "kodrun",
                                         .in_project = InProject::needs_trust}};
  static inline const TextSetting api_key{{.key = "rag.muninn.api_key",
                                           .help = "The key for that server.",
                                           .if_unset = "no key is sent",
                                           .in_project = InProject::needs_trust}};
  static inline const TextSetting state_dir{
      {.key = "rag.muninn.state_dir",
       .help = "A folder inside the project for the search index, when the backend is `muninn`.",
       .if_unset = "`rag.index_path` decides",
       .in_project = InProject::needs_trust}};
};

}  // namespace korun::config
