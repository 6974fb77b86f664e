#pragma once

#include "config/providers/provider_types.hpp"
#include "config/setting.hpp"

namespace korun::config {

struct ProviderSection {
  static inline const ChoiceSetting<ProviderType> type{{.key = "providers.*.type",
                                                        .help = "The API that the model server speaks.",
                                                        .choices = provider_type_names(),
                                                        .if_unset = "the address decides, as models.md describes",
                                                        .in_project = InProject::needs_trust}};
  static inline const TextSetting base_url{
      {.key = "providers.*.base_url",
       .help = "The model server's address, with or without `/v1`.",
       .if_unset = "Ollama and Anthropic are reached at their usual addresses, and any other type is an error",
       .in_project = InProject::needs_trust}};
  static inline const TextSetting model{
      {.key = "providers.*.model",
       .help = "The name of the model on that server.",
       .if_unset = "korun takes one that the server offers, unless the server is hosted and lists several",
       .in_project = InProject::needs_trust}};
  static inline const TextSetting api_key{
      {.key = "providers.*.api_key",
       .help = "The key for that server. Keep it out of files that are committed.",
       .if_unset = "korun uses `KORUN_API_KEY` or the vendor's own variable, where models.md allows it",
       .in_project = InProject::needs_trust}};
  static inline const DurationSetting timeout{
      {.key = "providers.*.timeout",
       .help = "How long the server may send nothing, which includes the time that it takes to read the prompt.",
       .by_default = "5m"}};
  static inline const CountSetting context_size{
      {.key = "providers.*.context_size",
       .help = "The size of the model's window in tokens. A window that the server reports overrides it.",
       .by_default = "32768",
       .special_default = {"128000", "at the address of a vendor that korun knows"}}};
  static inline const AmountSetting temperature{{.key = "providers.*.temperature",
                                                 .help = "How much chance there is in the model's replies.",
                                                 .if_unset = "the server's own default applies"}};
  static inline const TextSetting reasoning_effort{
      {.key = "providers.*.reasoning_effort",
       .help = "A level of reasoning such as `low`, which is passed on as it is. Setting it turns thinking on.",
       .if_unset = "no level is sent"}};
  static inline const ChoiceSetting<std::string> tool_calls{
      {.key = "providers.*.tool_calls",
       .help = "How tools reach the model. `text` writes tools and calls into the messages, for a server that drops "
               "them without saying so.",
       .choices = "auto text",
       .by_default = "auto"}};
  static inline const AmountSetting input_price{
      {.key = "providers.*.price.input", .help = "The price of a million input tokens.", .by_default = "0"}};
  static inline const AmountSetting cached_price{
      {.key = "providers.*.price.cached",
       .help = "The price of a million input tokens that the server had cached.",
       .if_unset = "they cost the same as other input"}};
  static inline const AmountSetting output_price{{.key = "providers.*.price.output",
                                                  .help = "The price of a million output tokens, including thinking.",
                                                  .by_default = "0"}};
};

// KodRun's older form of the profile `default`. It is read as a profile, through ProviderSection.
struct OllamaSection {
  static inline const TextSetting base_url{
      {.key = "ollama.base_url",
       .help = "KodRun's older name for `providers.default.base_url`. It counts only if there are no `providers`.",
       .if_unset = "Ollama is reached at its usual address",
       .in_project = InProject::needs_trust}};
  static inline const TextSetting model{
      {.key = "ollama.model",
       .help = "KodRun's older name for `providers.default.model`. It counts only if there are no `providers`.",
       .if_unset = "korun takes a local model that can call tools",
       .in_project = InProject::needs_trust}};
  static inline const DurationSetting timeout{
      {.key = "ollama.timeout",
       .help = "KodRun's older name for `providers.default.timeout`. It counts only if there are no `providers`.",
       .if_unset = "the default of that key applies"}};
  static inline const CountSetting context_size{
      {.key = "ollama.context_size",
       .help = "KodRun's older name for `providers.default.context_size`. It counts only if there are no `providers`.",
       .if_unset = "the default of that key applies"}};
};

struct KeyConsentSection {
  static inline const ListSetting send_keys_to{
      {.key = "send_keys_to",
       .help = "The addresses that may get your keys when a project's files name them.",
       .if_unset = "a server that only a project names gets none of your keys",
       .in_project = InProject::refused}};
};

}  // namespace korun::config
