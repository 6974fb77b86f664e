#include "agent/llm/formats/ollama_server.hpp"

#include <limits>

#include "agent/llm/formats/shared.hpp"
#include "agent/llm/refusal.hpp"
#include "agent/llm/stream.hpp"

namespace korun::llm {
namespace {

// Ollama forwards these to its makers' servers.
bool is_cloud_model(const Json& model) {
  const std::string name = text_at(model, "name");
  return !text_at(model, "remote_host").empty() || name.ends_with("-cloud") || name.ends_with(":cloud");
}

Result<Json> ollama_tags(const ServerProbe& probe) {
  const Json tags = TRY(probe.ask("/api/tags"));
  if (tags.contains("models")) return field(tags, "models");
  return fail(Fault::bad_input, "the server at {} is not Ollama; correct the address, or set the type to openai",
              shown_address(probe.provider));
}

Result<std::optional<std::vector<OfferedModel>>> ollama_models(const ServerProbe& probe) {
  const Json tags = TRY(ollama_tags(probe));
  std::vector<OfferedModel> models;
  for (const auto& tag : tags)
    models.push_back({text_at(tag, "name"), to_count(number_at(tag, "size")), is_cloud_model(tag)});
  return models;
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

Result<config::ProviderSettings> resolve_ollama(const ServerProbe& probe) {
  config::ProviderSettings provider = probe.provider;
  const Json models = TRY(ollama_tags(probe));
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
    provider.tool_encoding = config::ToolEncoding::all_as_text;
  }
  narrow_window(provider, trained_window(description));
  provider.parameters = to_count(number_at(field(description, "model_info"), "general.parameter_count"));
  provider.resolved = true;
  return provider;
}

// The num_ctx that is sent stays as it was: another would make Ollama load the model again.
void learn_about_ollama(config::ProviderSettings& provider, const Scope& scope) {
  const ServerProbe probe{provider, scope};
  const auto trained = trained_window(probe.ask("/api/show", {{"model", provider.model}}).value_or(Json()));
  if (trained > 0 && trained < provider.window()) provider.served_context = static_cast<int>(trained);
  provider.resolved = true;
}

std::string local_ollama_address() {
  const auto named = wire_of(config::ProviderType::ollama).base("");
  return named && named->is_loopback() ? named->text() : "http://127.0.0.1:11434";
}

std::optional<config::ProviderSettings> find_ollama_model(const ServerProbe& probe) {
  if (auto found = resolve_ollama(probe)) return *std::move(found);
  return std::nullopt;
}

}  // namespace

DiscoveryFormat ollama_discovery() {
  return {.models = ollama_models,
          .resolve = resolve_ollama,
          .learn = learn_about_ollama,
          .is_missing_page = [](int status) { return status == 404; }};
}

LocalServerFormat local_ollama() { return {.address = local_ollama_address, .find_model = find_ollama_model}; }

Result<> pull_ollama_model(const config::ProviderSettings& provider, const PullListener& on_progress,
                           const Scope& scope) {
  constexpr std::size_t longest_line = std::size_t{1} << 20U;
  HttpRequest request = TRY(provider_request(provider, "/api/pull", {{"model", provider.model}, {"stream", true}}));
  std::string unfinished;
  Json last;
  const auto take = [&](std::string_view line) {
    if (trim(line).empty() || last.contains("error")) return;
    last = parse_json(line, "a line").value_or(Json());
    on_progress({text_at(last, "status"), number_at(last, "completed"), number_at(last, "total")});
  };
  request.body_limit = std::numeric_limits<std::size_t>::max();
  request.on_body = [&](std::string_view bytes) {
    take_lines(bytes, unfinished, take);
    return unfinished.size() < longest_line;
  };
  const auto response = send_http(request, scope);
  if (!response) return std::unexpected(error_of_transport(response.error(), provider));
  if (!response->succeeded()) return std::unexpected(error_of_refusal(*response, provider));
  take(unfinished);
  if (text_at(last, "status") == "success") return {};
  return fail("Ollama could not pull {}: {}; check the name and Ollama's network, and run this again", provider.model,
              last.contains("error") ? shorten(text_at(last, "error"), 300) : "its answer broke off");
}

}  // namespace korun::llm
