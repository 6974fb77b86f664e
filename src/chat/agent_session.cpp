#include "chat/agent_session.hpp"

#include "agent/llm/discovery.hpp"
#include "chat/drafting.hpp"
#include "chat/project_knowledge.hpp"
#include "config/state_folder.hpp"
#include "run/lanes/drafts.hpp"
#include "run/lanes/prompt.hpp"
#include "verify/retry.hpp"

namespace korun::chat {
namespace {

constexpr int most_rounds = 3;

std::string title_of(const Concern& concern) {
  if (!concern.command.empty()) return std::string(trim("korun " + concern.command + " " + join(concern.paths, " ")));
  return concern.task.empty() ? "a resumed turn" : printable(shorten(first_line(concern.task), 80));
}

bool is_refused(const Candidate& candidate) { return candidate.verdict.permit(Requester::chat) == Permit::reject; }

bool is_same_service(const std::optional<config::ProviderSettings>& one,
                     const std::optional<config::ProviderSettings>& other) {
  const auto identity = [](const config::ProviderSettings& each) {
    return std::tie(each.type, each.base_url, each.model, each.api_key, each.context_size, each.temperature,
                    each.reasoning_effort);
  };
  return one && other ? identity(*one) == identity(*other) : !one && !other;
}

}  // namespace

bool TurnResult::succeeded() const {
  if (candidate.verdict.is_done() || (has_target && candidate.verdict.is_proved_in_part())) return true;
  return !has_target && end.finished && end.question.empty() && !is_refused(candidate);
}

AgentSession::AgentSession(std::unique_ptr<project::Project> project, AgentSessionRequest request,
                           config::AgentSettings settings)
    : project_(std::move(project)), request_(std::move(request)), settings_(std::move(settings)) {}

Result<std::unique_ptr<AgentSession>> AgentSession::open(const project::Caller& caller, AgentSessionRequest request) {
  auto project = TRY(project::Project::open(caller, request.overrides));
  config::AgentSettings settings = TRY(config::read_agent_settings(project->settings.merged));
  TRY(project->require_trust());
  const Path state = config::state_folder_of(project->folder);
  if (request.resumes_latest && request.conversation.empty()) {
    const Strings saved = saved_conversations(state);
    if (saved.empty()) return fail(Fault::bad_input, "{} has no saved conversation", project->folder.string());
    request.conversation = saved.front();
  }
  if (request.conversation.empty()) request.conversation = new_conversation_name();
  TRY(conversation_file(state, request.conversation));
  if (project->store.initialised()) project->start_journal();
  auto session = std::make_unique<AgentSession>(std::move(project), std::move(request), std::move(settings));
  TRY(session->reload_knowledge());
  session->knowledge_->search->start(session->project_->context);
  return session;
}

Result<> AgentSession::reload_knowledge() {
  knowledge_ = TRY(open_knowledge(*project_));
  knowledge_->report_problems(project_->context);
  if (conversation_) conversation_->set_knowledge(knowledge_);
  return {};
}

Result<> AgentSession::prepare_turn(const Concern& concern, const Context& context) {
  if (!place_) place_ = TRY(InPlaceWork::open(*project_, concern.command));
  return place_->begin_turn(title_of(concern), context);
}

Result<SavedConversation> AgentSession::saved() const {
  return read_conversation(TRY(conversation_file(config::state_folder_of(project_->folder), request_.conversation)));
}

Result<> AgentSession::switch_conversation(const std::string& name) {
  if (name == request_.conversation) return {};
  const Path file = TRY(conversation_file(config::state_folder_of(project_->folder), name));
  if (path_exists(file) && !TRY(FileLock::try_acquire(file)))
    return fail(Fault::conflict, "another korun is in the conversation {}; leave it there first", name);
  conversation_.reset();
  request_.conversation = name;
  return {};
}

std::optional<config::ProviderSettings> AgentSession::provider_for(config::Mode mode) const {
  const config::Settings& settings = project_->settings;
  if (chosen_) return chosen_;
  if (mode == config::Mode::edit || !request_.overrides.model.empty() || !request_.overrides.ollama_url.empty())
    return settings.provider;
  if (mode == config::Mode::plan && settings.thinking_provider) return settings.thinking_provider;
  const auto general = settings.profiles.find(config::AgentSection::provider.in(settings.merged));
  return general == settings.profiles.end() ? settings.provider : general->second;
}

Result<bool> AgentSession::compact(config::Mode mode, const Context& context) {
  return TRY(conversation(mode, context))->compact(context);
}

Result<agent::Conversation*> AgentSession::conversation(config::Mode mode, const Context& context) {
  const auto named = provider_for(mode);
  // What has been learnt about the server is kept.
  if (conversation_ && is_same_service(named, serving_)) return &*conversation_;
  config::ProviderSettings provider = TRY(llm::provider_for_task(named, context));
  context.emit(events::AgentModel{provider.model});
  serving_ = named;
  if (conversation_) {
    conversation_->set_provider(std::move(provider));
    return &*conversation_;
  }
  agent::Conversation::Setup setup{
      .provider = std::move(provider), .settings = settings_, .secrets = project_->secrets()};
  setup.transcript = TRY(conversation_file(TRY(config::make_state_folder(project_->folder)), request_.conversation));
  setup.knowledge = knowledge_;
  setup.on_spend = [this](const Spend& spend) { spend_ += spend; };
  setup.tool_context = [this]() -> Result<tools::ToolContext> {
    TRY(prepared_.get());
    tools::ToolContext tool_context = place_->tool_context();
    tool_context.ask = request_.ask;
    if (request_.ask)
      tool_context.on_edit = [this](const std::string& diff) { project_->context.emit(events::ChatEdit{diff}); };
    auto& servers = tool_context.settings.servers;
    for (const auto& server : request_.servers) {
      if (std::ranges::count(servers, server.name, &config::McpServerSettings::name) == 0) servers.push_back(server);
    }
    return tool_context;
  };
  return &conversation_.emplace(TRY(agent::Conversation::open(std::move(setup))));
}

Result<bool> AgentSession::fix_by_drafts(const verify::Job& job, const verify::Baseline& baseline,
                                         const Context& context) {
  if (settings_.drafts == false) return false;
  config::ProviderSettings provider = TRY(llm::provider_for_task(provider_for(config::Mode::edit), context));
  if (!provider.resolved) provider = TRY(llm::resolve_provider(provider, context));
  if (!lanes::wants_drafts(provider, settings_, knowledge_->settings)) return false;
  tools::ToolContext tool_context = place_->tool_context();
  tool_context.ask = request_.ask;
  return try_drafts(place_->run_env().env, job, baseline, lanes::drafts_lane(provider, tool_context.settings),
                    {.on_spend = [this](const Spend& spend) { spend_ += spend; }}, tool_context, context);
}

// Where something must turn green, the model is shown the failures and their code, and the fixers and drafts have
// their turn first. Empty if that leaves it nothing to do.
Result<std::string> AgentSession::first_prompt(const TurnRequest& request, verify::Job& job, TurnResult& result,
                                               const Context& context) {
  const Concern& concern = request.concern;
  TRY(prepared_.get());
  const verify::ProjectEnv& env = place_->run_env().env;
  job.snapshot = place_->turn_start();
  if (request.verify.empty()) {
    Failures failures = TRY(find_failures(env, job.snapshot, concern, context));
    result.has_target = !failures.target.empty();
    if (!result.has_target) return concern.task;
    result.failures = std::move(failures.text);
    job.target = std::move(failures.target);
    if (!request.fixes && concern.task.empty()) return "";
  }
  auto baseline = verify::take_baseline(env, job, context);
  // Fixing the set-up may be the very task.
  if (!baseline && !concern.task.empty() && baseline.error().fault != Fault::cancelled) return concern.task;
  if (!baseline) return std::unexpected(baseline.error());
  if (!baseline->obstacle.empty()) return fail(Fault::bad_input, "{}", baseline->obstacle);
  if (baseline->red.empty() && concern.task.empty()) return "";
  result.failures.clear();
  result.has_target = !baseline->red.empty();
  verify::Job rest = job;
  if (const auto fixings = lanes::fixers_for(env.checks, job.target); !fixings.empty()) {
    TRY(place_->run_fixers(fixings, context));
    rest.snapshot = TRY(place_->run_env().checkout.snapshot(context));
    baseline = TRY(verify::take_baseline(env, rest, context));
    if (baseline->red.empty() && concern.task.empty()) {
      result.candidate = TRY(place_->judge(job, context));
      return "";
    }
  }
  rest.text = concern.task.empty() ? "Fix what fails." : concern.task;
  if (request.mode == config::Mode::edit && !baseline->red.empty() && TRY(fix_by_drafts(rest, *baseline, context))) {
    result.candidate = TRY(place_->judge(job, context));
    if (result.candidate.verdict.is_done()) return "";
  }
  return lanes::write_prompt(env, rest, *baseline, rest.snapshot.tree);
}

Result<> AgentSession::work(const TurnRequest& request, TurnResult& result, const Context& context) {
  const Concern& concern = request.concern;
  verify::Job job{.verify = request.verify, .rules = {.accept = project_->settings.accept}};
  std::string prompt = concern.task;
  if (!concern.command.empty() || !request.verify.empty() ||
      (request.mode == config::Mode::edit && speaks_of_failures(prompt))) {
    prompt = TRY(first_prompt(request, job, result, context));
    if (prompt.empty() && (!concern.command.empty() || !concern.task.empty())) return {};
  }
  agent::Conversation& agent = *TRY(conversation(request.mode, context));
  prompt += request.attachments;
  std::string typed = request.typed.value_or(concern.command.empty() ? concern.task : title_of(concern));
  agent.set_mode(request.mode);
  knowledge::RuleScopes scopes{concern.command.empty() ? knowledge::RuleScope::coding : knowledge::RuleScope::fix};
  if (result.has_target) scopes.push_back(knowledge::RuleScope::fix);
  agent.set_scopes(std::move(scopes));
  bool is_stuck = false;
  const auto round = [&](int number, const Verdict&) -> Result<Verdict> {
    if (number > 1) prompt = after_refusal(result.candidate, result.has_target);
    const Patch earlier = std::exchange(result.candidate, {}).patch;
    result.end = TRY(agent.send(prompt, result.has_target, context, std::exchange(typed, "")));
    TRY(prepared_.get());
    result.candidate = TRY(place_->judge(job, context));
    is_stuck = !result.end.question.empty() || (number > 1 && result.candidate.patch == earlier && !result.has_target);
    return result.candidate.verdict;
  };
  TRY(verify::try_until_permitted({Requester::chat, request.fixes ? most_rounds : 1, round, [&] { return is_stuck; }},
                                  context));
  return {};
}

Result<TurnResult> AgentSession::take_turn(const TurnRequest& request, const std::stop_token& stop) {
  const Stopwatch watch;
  std::stop_source halt;
  const std::stop_callback when_stopped(stop, [&] { halt.request_stop(); });
  const Context context = project_->context.until(halt.get_token());
  // The first request need not wait for the snapshot, as its tools do.
  prepared_ = std::async(std::launch::async, [&] {
    auto prepared = prepare_turn(request.concern, context);
    if (!prepared) halt.request_stop();
    return prepared;
  });
  if (conversation_) prepared_.wait();
  spend_ = {};
  TurnResult result;
  const auto worked = work(request, result, context);
  TRY(prepared_.get());
  const land::StoredCandidate kept =
      TRY(place_->end_turn(worked ? std::optional(result.candidate) : std::nullopt, context));
  const workspace::Site& site = place_->run_env().env.site;
  result.files =
      land::files_of(land::without_caches(site, kept.candidate.patch, kept.ignored, kept.permissions), site.repository);
  if (!worked && result.files.empty()) return std::unexpected(worked.error());
  if (!worked) {
    return fail(worked.error().fault, "{}\nThe agent had changed {}; `{}` takes that back.", worked.error().message,
                shorten(join(result.files, ", "), 200), request.undo);
  }
  result.spend = {to_seconds(watch.elapsed()), spend_.tokens, spend_.cost};
  return result;
}

Result<std::pair<std::string, Strings>> undo_or_redo_agent(const project::Caller& caller, land::Direction direction) {
  const auto project = TRY(project::Project::open(caller));
  if (project->store.initialised()) project->start_journal();
  const auto session = TRY(queue::Session::open(*project, queue::Session::Purpose::to_undo));
  const auto [change, patch] = TRY(land::undo_or_redo(session->run_env(), direction, project->context));
  return std::pair(change.title, land::files_of(patch, session->run_env().env.site.repository));
}

}  // namespace korun::chat
