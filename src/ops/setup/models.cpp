#include "ops/setup/models.hpp"

#include "agent/llm/discovery.hpp"
#include "agent/llm/refusal.hpp"
#include "agent/llm/wire.hpp"
#include "config/trust.hpp"

namespace korun::ops {
namespace {

ModelServer server_of(const config::ProviderSettings& provider) {
  return {llm::shown_address(provider), std::string(config::provider_type_row(provider.type).name)};
}

ModelServer described_server(const llm::ServerProbe& probe, const Secrets& secrets) {
  ModelServer server = server_of(probe.provider);
  auto models = llm::offered_models(probe);
  if (!models) server.problem = secrets.mask(models.error().message);
  if (models) server.models = *std::move(models);
  return server;
}

Result<bool> names_untrusted_server(const project::Project& project) {
  const config::Trust trust = TRY(config::check_trust(project.folder, project.sensitive()));
  return std::ranges::any_of(trust.changes, [](const std::string& change) {
    return change.starts_with("providers.") || change.starts_with("ollama.") || change.starts_with("agent.");
  });
}

std::string pull_progress_line(const llm::PullProgress& progress) {
  constexpr std::size_t width = 24;
  if (progress.total <= 0) return progress.status;
  const double share = std::clamp(progress.completed / progress.total, 0.0, 1.0);
  const auto filled = static_cast<std::size_t>(share * width);
  return fmt::format("[{}{}] {:3.0f}%  {:.0f} of {:.0f} MB", std::string(filled, '#'), std::string(width - filled, '-'),
                     share * 100, progress.completed / 1e6, progress.total / 1e6);
}

Result<std::unique_ptr<project::Project>> open_for_models(const project::Caller& caller) {
  auto project = TRY(project::Project::open(caller));
  for (const auto& text : project->settings.notices) project->context.notice(text);
  return project;
}

}  // namespace

Result<std::vector<ModelServer>> list_model_servers(const project::Caller& caller) {
  const auto project = TRY(open_for_models(caller));
  const Context& context = project->context;
  const Secrets secrets = project->secrets();
  if (TRY(names_untrusted_server(*project))) {
    context.notice("the settings' servers are left out until you run `korun trust`");
    project->settings.profiles.clear();
  }
  std::vector<ModelServer> servers;
  const auto listed = [&](const config::ProviderSettings& provider) {
    return std::ranges::find(servers, llm::shown_address(provider), &ModelServer::address);
  };
  for (const auto& [name, provider] : project->settings.profiles) {
    context.progress("asking " + llm::shown_address(provider));
    if (listed(provider) == servers.end()) servers.push_back(described_server({provider, context}, secrets));
    listed(provider)->profiles[provider.model].push_back(name);
  }
  for (const auto& probe : llm::local_servers(context)) {
    if (listed(probe.provider) != servers.end()) continue;
    auto models = llm::wire_of(probe.provider).discovery.models(probe).value_or(std::nullopt);
    if (models) servers.emplace_back(server_of(probe.provider)).models = *std::move(models);
  }
  if (context.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  return servers;
}

Result<ModelCheck> check_model(const project::Caller& caller, const std::string& name) {
  const auto project = TRY(open_for_models(caller));
  if (TRY(names_untrusted_server(*project))) TRY(project->require_trust());
  const Context& context = project->context;
  const config::Settings& settings = project->settings;
  std::optional<config::ProviderSettings> named = settings.provider;
  if (settings.profiles.contains(name)) {
    named = settings.profiles.at(name);
  } else if (!name.empty()) {
    if (!named) named = llm::find_local_model(context).value_or(llm::local_servers(context).front().provider);
    named = config::ProviderSettings{named->type, named->base_url, name, named->api_key, named->timeout};
  }
  config::ProviderSettings provider =
      TRY(named ? llm::resolve_provider(*named, context) : llm::provider_for_task(named, context));
  context.progress(fmt::format("asking {} to call a tool", provider.model));
  const Stopwatch watch;
  const llm::Calling calling = TRY(llm::try_tool_call(provider, context));
  return ModelCheck{provider.model, llm::shown_address(provider), provider.window(), calling, watch.elapsed()};
}

Result<std::string> pull_model(const project::Caller& caller, const std::string& name) {
  const auto project = TRY(open_for_models(caller));
  if (TRY(names_untrusted_server(*project))) TRY(project->require_trust());
  const Context& context = project->context;
  std::vector<config::ProviderSettings> choices;
  if (project->settings.provider) choices.push_back(*project->settings.provider);
  for (const auto& [profile, provider] : project->settings.profiles) choices.push_back(provider);
  for (const auto& probe : llm::local_servers(context)) choices.push_back(probe.provider);
  const auto server =
      std::ranges::find_if(choices, [](const auto& each) { return llm::wire_of(each).pull != nullptr; });
  server->model = name;
  const auto show = [&](const llm::PullProgress& each) { context.progress(pull_progress_line(each)); };
  TRY(llm::wire_of(*server).pull(*server, show, context));
  return llm::shown_address(*server);
}

}  // namespace korun::ops
