#include "agent/llm/discovery.hpp"

#include "agent/llm/probe.hpp"
#include "agent/llm/refusal.hpp"
#include "agent/llm/wire.hpp"

namespace korun {
namespace {

void narrow_window(ProviderSettings& provider, std::int64_t tokens) {
  if (tokens > 0 && tokens < provider.context_size) provider.context_size = static_cast<int>(tokens);
}

std::string some_names(Strings names) {
  constexpr std::size_t shown = 8;
  if (names.size() > shown) {
    names[shown] = fmt::format("and {} more", names.size() - shown);
    names.resize(shown + 1);
  }
  return names.empty() ? "none" : printable(join(names, ", "));
}

// Old servers list no capabilities.
bool may_call_tools(const Json& description) {
  return !field(description, "capabilities").is_array() || has(strings_at(description, "capabilities"), "tools");
}

// Coding models come first, and then the server's order, which is newest first.
Result<std::string> choose_ollama_model(const ServerProbe& probe, const Json& models) {
  Strings names;
  Strings general;
  for (const auto& model : models) {
    if (is_cloud_model(model) || !may_call_tools(model)) continue;
    const std::string name = text_at(model, "name");
    (lower(name).contains("code") ? names : general).push_back(name);
  }
  append(names, general);
  for (const auto& name : names) {
    const Json description = TRY(probe.ask("/api/show", {{"model", name}}));
    if (has(strings_at(description, "capabilities"), "tools") && !is_cloud_model(description)) return name;
  }
  return fail(Fault::bad_input, "Ollama at {} has no local model that can call tools; try `korun models pull qwen3`",
              shown_address(probe.provider));
}

std::int64_t trained_window(const Json& description) {
  const Json& facts = field(description, "model_info");
  return token_count(facts, text_at(facts, "general.architecture") + ".context_length");
}

std::int64_t parameter_count(const Json& facts, std::string_view key) { return to_count(number_at(facts, key)); }

Result<ProviderSettings> resolve_ollama(const ServerProbe& probe) {
  ProviderSettings provider = probe.provider;
  const Json models = TRY(probe.models());
  if (provider.model.empty()) provider.model = TRY(choose_ollama_model(probe, models));
  const Json description = TRY(probe.ask("/api/show", {{"model", provider.model}}));
  if (description.is_null()) {
    Strings names;
    for (const auto& model : models) names.push_back(text_at(model, "name"));
    return fail(Fault::bad_input,
                "Ollama at {} has no model {} (it has {}); run `korun models pull {}` or set KORUN_MODEL",
                shown_address(provider), provider.model, some_names(names), provider.model);
  }
  if (!may_call_tools(description)) {
    if (!has(strings_at(description, "capabilities"), "completion")) {
      return fail(Fault::bad_input, "the model {} cannot chat; set KORUN_MODEL to one that can, such as qwen3",
                  provider.model);
    }
    provider.tool_carriage = ProviderSettings::Carriage::all_as_text;
  }
  narrow_window(provider, trained_window(description));
  provider.parameters = parameter_count(field(description, "model_info"), "general.parameter_count");
  provider.resolved = true;
  return provider;
}

// llama-server says nothing when its chat template leaves out the tools, or the calls of earlier replies.
void note_llama_properties(const Json& properties, ProviderSettings& provider) {
  using enum ProviderSettings::Carriage;
  const Json& abilities = field(properties, "chat_template_caps");
  if (field(abilities, "supports_tool_calls") == false && provider.tool_carriage == native) {
    provider.tool_carriage = calls_as_text;
  }
  if (field(abilities, "supports_tools") == false) provider.tool_carriage = all_as_text;
  provider.served_context = static_cast<int>(token_count(field(properties, "default_generation_settings"), "n_ctx"));
  provider.is_llama_server = true;
}

Result<ProviderSettings> resolve_listed(const ServerProbe& probe) {
  ProviderSettings provider = probe.provider;
  provider.resolved = true;
  const Json models = TRY(probe.models());
  Strings names;
  for (const auto& model : models) {
    const std::string name = text_at(model, "id");
    if (name.empty() || lower(name).contains("embed")) continue;
    names.push_back(name);
    if (text_at(model, "owned_by") != "llamacpp") continue;
    // It serves the model that it has loaded, under any name.
    note_llama_properties(TRY(probe.llama_properties()), provider);
    if (provider.model.empty()) provider.model = name;
    provider.parameters = parameter_count(field(model, "meta"), "n_params");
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

}  // namespace

Result<ProviderSettings> resolve_provider(ProviderSettings provider, const Scope& scope) {
  if (const auto base = wire_of(provider).base(provider.base_url)) provider.base_url = base->text();
  const ServerProbe probe{provider, scope};
  return provider.type == ProviderSettings::Type::ollama ? resolve_ollama(probe) : resolve_listed(probe);
}

Result<ProviderSettings> provider_for_task(const std::optional<ProviderSettings>& named, const Scope& scope) {
  if (named) return named->model.empty() ? resolve_provider(*named, scope) : *named;
  if (auto local = find_local_model(scope)) return *std::move(local);
  return fail(Fault::bad_input,
              "the built-in agent needs a model. Start Ollama or llama-server, or set KORUN_BASE_URL and KORUN_MODEL.");
}

void learn_about_server(ProviderSettings& provider, const Scope& scope) {
  const ServerProbe probe{provider, scope};
  if (provider.is_llama_server) {
    const Json properties = probe.llama_properties().value_or(Json());
    if (!properties.is_null()) note_llama_properties(properties, provider);
  } else if (provider.type == ProviderSettings::Type::ollama) {
    // The num_ctx that is sent stays as it was: another would make Ollama load the model again.
    const auto trained = trained_window(probe.ask("/api/show", {{"model", provider.model}}).value_or(Json()));
    if (trained > 0 && trained < provider.window()) provider.served_context = static_cast<int>(trained);
  } else {
    return;
  }
  provider.resolved = true;
}

std::optional<ProviderSettings> find_local_model(const Scope& scope) {
  if (auto found = resolve_ollama(local_ollama(scope))) return *std::move(found);
  // Anything may be listening on llama-server's port.
  const ServerProbe probe = local_llama_server(scope);
  if (probe.llama_properties().value_or(Json()).is_null()) return std::nullopt;
  if (auto found = resolve_listed(probe)) return *std::move(found);
  return std::nullopt;
}

}  // namespace korun
