#include "agent/llm/formats/model_list.hpp"

#include "agent/llm/formats/shared.hpp"
#include "agent/llm/refusal.hpp"

namespace korun::llm {
namespace {

Result<Json> model_list_entries(const ServerProbe& probe) {
  const Json list = TRY(probe.ask("/models"));
  return field(list, "data");
}

Result<std::optional<std::vector<OfferedModel>>> listed_models(const ServerProbe& probe) {
  const Json entries = TRY(model_list_entries(probe));
  if (entries.empty()) return std::nullopt;
  std::vector<OfferedModel> models;
  for (const auto& entry : entries) {
    const double bytes = std::max(number_at(entry, "size"), number_at(field(entry, "meta"), "size"));
    models.push_back({text_at(entry, entry.contains("id") ? "id" : "name"), to_count(bytes)});
  }
  return models;
}

// Null unless the server is llama-server.
Result<Json> llama_properties(const ServerProbe& probe) {
  HttpRequest request = TRY(provider_request(probe.provider, "/props"));
  request.url = replace_all(request.url, "/v1/props", "/props");
  Json properties = TRY(probe.send(request));
  return properties.contains("default_generation_settings") ? properties : Json();
}

// llama-server says nothing when its chat template leaves out the tools, or the calls of earlier replies.
void note_llama_properties(const Json& properties, config::ProviderSettings& provider) {
  using enum config::ToolEncoding;
  const Json& abilities = field(properties, "chat_template_caps");
  if (field(abilities, "supports_tool_calls") == false && provider.tool_encoding == native) {
    provider.tool_encoding = calls_as_text;
  }
  if (field(abilities, "supports_tools") == false) provider.tool_encoding = all_as_text;
  provider.served_context = static_cast<int>(token_count(field(properties, "default_generation_settings"), "n_ctx"));
  provider.is_llama_server = true;
}

Result<config::ProviderSettings> resolve_listed(const ServerProbe& probe) {
  config::ProviderSettings provider = probe.provider;
  provider.resolved = true;
  const Json models = TRY(model_list_entries(probe));
  Strings names;
  for (const auto& model : models) {
    const std::string name = text_at(model, "id");
    if (name.empty() || lower(name).contains("embed")) continue;
    names.push_back(name);
    if (text_at(model, "owned_by") != "llamacpp") continue;
    // It serves the model that it has loaded, under any name.
    note_llama_properties(TRY(llama_properties(probe)), provider);
    if (provider.model.empty()) provider.model = name;
    provider.parameters = to_count(number_at(field(model, "meta"), "n_params"));
    return provider;
  }
  // A hosted catalogue is no place to choose from on the user's behalf.
  const bool local = TRY(wire_of(provider).base(provider.base_url)).is_loopback();
  if (provider.model.empty() && (names.size() == 1 || (local && !names.empty()))) provider.model = names.front();
  if (provider.model.empty()) {
    return fail(Fault::bad_input, "no model is named for the server at {} (it lists {}); set KORUN_MODEL",
                shown_address(provider), some_names(names));
  }
  // Hosted servers accept aliases and deployments that they do not list.
  if (local && !names.empty() && !has(names, provider.model) && !has(names, provider.model + ":latest")) {
    return fail(Fault::bad_input, "the server at {} has no model {} (it has {}); set KORUN_MODEL",
                shown_address(provider), provider.model, some_names(names));
  }
  for (const auto& model : models) {
    if (text_at(model, "id") == provider.model) narrow_window(provider, token_count(model, "max_model_len"));
  }
  return provider;
}

// Only llama-server tells more than its replies do.
void learn_about_llama_server(config::ProviderSettings& provider, const Scope& scope) {
  if (!provider.is_llama_server) return;
  const Json properties = llama_properties({provider, scope}).value_or(Json());
  if (!properties.is_null()) note_llama_properties(properties, provider);
  provider.resolved = true;
}

std::optional<config::ProviderSettings> find_llama_model(const ServerProbe& probe) {
  // Anything may be listening on llama-server's port.
  if (llama_properties(probe).value_or(Json()).is_null()) return std::nullopt;
  if (auto found = resolve_listed(probe)) return *std::move(found);
  return std::nullopt;
}

}  // namespace

DiscoveryFormat discovery_by_model_list() {
  return {
      .models = listed_models,
      .resolve = resolve_listed,
      .learn = learn_about_llama_server,
      // Compatible servers turn down a page in many ways, and a key that may chat need not be allowed to list models.
      .is_missing_page = [](int status) { return status != 401 && status != 503; }};
}

LocalServerFormat local_llama_server() {
  return {.address = [] { return std::string("http://127.0.0.1:8080/v1"); }, .find_model = find_llama_model};
}

}  // namespace korun::llm
