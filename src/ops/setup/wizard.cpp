#include "ops/setup/wizard.hpp"

#include "agent/llm/discovery.hpp"
#include "config/key_consent.hpp"
#include "config/trust.hpp"
#include "ide/ide_table.hpp"
#include "ops/setup/configuring.hpp"
#include "ops/setup/models.hpp"
#include "ops/setup/setup.hpp"
#include "ops/tickets/task.hpp"
#include "run/lanes/known_agents.hpp"
#include "util/core/hash.hpp"
#include "util/formats/url.hpp"

namespace korun::ops {
namespace {

constexpr std::size_t most_models_offered = 8;

Strings workers_set(const config::Settings& settings) {
  Strings names = settings.ladder;
  if (names.empty()) {
    for (const auto& lane : settings.lanes) names.push_back(lane.name);
    if (settings.provider) names.emplace_back("builtin");
  }
  std::erase(names, "fixers");
  return names;
}

// As for `korun configure --set`. The lanes that are there stay, and the new one comes after them.
Result<Strings> worker_settings(const config::Settings& settings, WorkerChoice worker) {
  const auto with_lane = [&](const std::string& lane) {
    Strings ladder = settings.ladder;
    if (ladder.empty()) append(ladder = {"fixers"}, workers_set(settings));
    if (!has(ladder, lane)) ladder.push_back(lane);
    return "work.ladder=" + dump_json(ladder);
  };
  const std::string name = worker.id.substr(worker.id.find(':') + 1);
  if (worker.id == "unchanged" || (worker.id.starts_with("ide:") && ide::find_ide(name) != nullptr)) return Strings();
  if (worker.id.starts_with("agent:") && has(lanes::installed_agents(), name)) return Strings{with_lane(name)};
  Json provider;
  if (worker.id.starts_with("model:") && std::ranges::count(name, ' ') >= 2) {
    const auto first = name.find(' ');
    const auto last = name.rfind(' ');
    provider["type"] = name.substr(0, first);
    worker.model = name.substr(first + 1, last - first - 1);
    worker.address = name.substr(last + 1);
  } else if (worker.id != "server") {
    return fail(Fault::bad_input, "'{}' is not one of the workers on offer", worker.id);
  }
  TRY(check_server_address(worker.address));
  provider["base_url"] = trim(worker.address);
  if (!trim(worker.model).empty()) provider["model"] = trim(worker.model);
  Strings changes = {"providers.default=" + dump_json(provider)};
  if (!settings.ladder.empty()) changes.push_back(with_lane("builtin"));
  return changes;
}

Result<bool> is_wholly_trusted(const project::Caller& caller) {
  const config::Trust trust =
      TRY(config::check_trust(caller.folder, TRY(project::Project::open_exactly(caller, caller.folder))->sensitive()));
  return trust.granted && trust.changes.empty();
}

// Gives the command that should come first.
Result<NextCommand> set_up_and_file(const project::Caller& caller, const project::Project& before,
                                    const WorkerChoice& worker, const wizard::Languages& languages,
                                    WizardOutcome& outcome) {
  const Strings changes = TRY(worker_settings(before.settings, worker));
  if (!before.store.initialised()) {
    Initialised made = TRY(initialise_project(caller, {}));
    outcome.written = std::move(made.written);
    outcome.notices = std::move(made.notices);
  }
  const bool was_trusted = TRY(is_wholly_trusted(caller));
  if (!changes.empty()) {
    TRY(change_settings(caller, changes, {}));
    if (worker.id == "server") TRY(config::agree_to_send_keys(worker.address));
    if (was_trusted) TRY(trust_project(caller));
    if (!has(outcome.written, "koru.yaml")) outcome.written.emplace_back("koru.yaml");
  }
  TaskRequest request{.text = fmt::format("{}\n\n{}", outcome.ticket.title, outcome.ticket.body),
                      .priority = outcome.ticket.priority,
                      .labels = outcome.ticket.labels,
                      .source = "koru-wizard"};
  request.labels.emplace_back("koru-wizard");
  request.dedupe_key = "wizard:" + sha256_hex(request.text).substr(0, 16);
  const CreatedTask task = TRY(create_task(caller, request));
  outcome.ticket_id = task.ticket.id;
  outcome.headline = languages.say(task.reused ? "reused" : "created", task.ticket.id);
  if (!was_trusted) return NextCommand{"korun trust", languages.say("step_trust")};
  if (worker.id.starts_with("ide:")) return NextCommand{"korun autopilot manage --fix", languages.say("step_ide")};
  if (changes.empty() && workers_set(before.settings).empty() && !has_model(caller))
    return NextCommand{"korun models", languages.say("step_models")};
  return NextCommand{"korun ticket show " + task.ticket.id, languages.say("step_read")};
}

}  // namespace

bool has_model(const project::Caller& caller) {
  const auto settings = config::load_settings(caller.folder);
  return (settings && settings->provider) || llm::find_local_model({caller.stop});
}

Json detection_json(const project::Caller& caller) {
  const auto ides = wizard::found_ides();
  Json found = {{"ides", Json::array()}, {"projects", Json::array()}, {"llx_available", has_model(caller)}};
  for (const auto& ide : ides) {
    found["ides"].push_back({{"id", ide.id},
                             {"label", ide.label},
                             {"running", ide.pid != 0},
                             {"pid", ide.pid != 0 ? Json(ide.pid) : Json()},
                             {"path", ide.paths.front()},
                             {"extras", Strings(ide.paths.begin() + 1, ide.paths.end())}});
  }
  for (const auto& [path, source] : wizard::project_candidates(caller.folder, ides))
    found["projects"].push_back({{"path", path.string()}, {"source", source}});
  return found;
}

Result<wizard::WizardQuestion> worker_question(const project::Caller& caller, const std::vector<wizard::FoundIde>& ides,
                                               const wizard::Languages& languages) {
  const Strings set = workers_set(TRY(config::load_settings(caller.folder)));
  wizard::WizardQuestion question{languages.say("which_worker")};
  auto& options = question.options;
  options.push_back(
      {"unchanged", languages.say(set.empty() ? "later" : "keep", join(set, ", ")), languages.say("unchanged_help")});
  for (const auto& server : TRY(list_model_servers(caller))) {
    for (const auto& model : server.models) {
      if (model.hosted || !server.profiles.empty() || options.size() > most_models_offered) continue;
      options.push_back({fmt::format("model:{} {} {}", server.type, model.name, server.address),
                         languages.say("model", model.name), languages.say("model_help", server.address)});
    }
  }
  for (const auto& name : lanes::installed_agents())
    options.push_back({"agent:" + name, languages.say("agent", name), languages.say("agent_help")});
  for (const auto& ide : ides)
    options.push_back({"ide:" + ide.id, languages.say("ide", ide.label), languages.say("ide_help")});
  options.push_back({"server", languages.say("server"), languages.say("server_help")});
  return question;
}

Result<std::vector<wizard::SuggestedBranch>> suggest_branches(const project::Caller& caller,
                                                              const wizard::WizardQuestion& question,
                                                              const wizard::Languages& languages) {
  const auto project = TRY(project::Project::open_exactly(caller, caller.folder));
  TRY(project->require_trust());
  config::ProviderSettings provider = TRY(llm::provider_for_task(project->settings.provider, project->context));
  project->context.progress("asking " + provider.model);
  return wizard::suggested_branches(std::move(provider), project->folder, question, languages, project->secrets(),
                                    project->context);
}

Result<> check_server_address(const std::string& address) {
  const auto url = Url::parse(std::string(trim(address)));
  if (!url || !address.contains("://"))
    return fail(Fault::bad_input, "a server's address looks like https://models.example.com/v1");
  if (url->shown() != url->text())
    return fail(Fault::bad_input, "a key does not belong in an address, which gets committed; set KORUN_API_KEY");
  return {};
}

wizard::WizardTicket ticket_for(const Path& project, wizard::WizardTicket ticket) {
  for (std::string* text : {&ticket.title, &ticket.body})
    *text = replace_all(replace_all(*text, "{{hint_modules}}", "<module>"), "{{project}}", project.filename().string());
  return ticket;
}

Result<WizardOutcome> finish_wizard(const project::Caller& caller, const wizard::WizardTicket& ticket,
                                    const WorkerChoice& worker, const wizard::Languages& languages, bool creates) {
  const auto project = TRY(project::Project::open_exactly(caller, caller.folder));
  WizardOutcome outcome{.ticket = ticket_for(caller.folder, ticket), .headline = languages.say("not_created")};
  const NextCommand work{worker.id.starts_with("ide:")
                             ? "korun auto --autopilot-ide " + shell_quote(worker.id.substr(4))
                             : "korun auto --until-idle",
                         languages.say("step_work")};
  if (creates) {
    const NextCommand first = TRY(set_up_and_file(caller, *project, worker, languages, outcome));
    outcome.next = {first, work, {"korun serve", languages.say("step_review")}};
  } else {
    const bool is_set_up = project->store.initialised();
    outcome.next = {
        {is_set_up ? "korun doctor" : "korun --init", languages.say(is_set_up ? "step_doctor" : "step_init")},
        {"korun task " + shell_quote(outcome.ticket.title), languages.say("step_task")},
        work};
  }
  for (auto& line : outcome.ticket.advice)
    line = replace_all(line, "{{ticket_id}}", creates ? outcome.ticket_id : "PLF-XXX");
  return outcome;
}

}  // namespace korun::ops
