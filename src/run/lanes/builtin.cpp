#include "agent/agent.hpp"
#include "agent/knowledge/knowledge.hpp"
#include "run/lanes/lane.hpp"
#include "run/lanes/slot_tools.hpp"
#include "util/formats/url.hpp"

namespace korun::lanes {
namespace {

Result<LaneEnd> run_builtin_lane(const config::ProviderSettings& provider, const config::AgentSettings& settings,
                                 const config::ToolSettings& tools, const config::KnowledgeSettings& knowledge_settings,
                                 const std::shared_ptr<std::atomic_flag>& has_reported, const Assignment& assignment,
                                 const Context& context) {
  const workspace::Slot& slot = assignment.slot;
  const workspace::Stage stage = slot.stage();
  const config::PathRules rules(assignment.policy, tools);
  project::CommandEnv command_env = assignment.command_env;
  append(command_env.mounts, guard_mounts(stage, paths_in(slot.tree()), rules));
  const Secrets& secrets = assignment.secrets;
  const auto shell = [&](const tools::ShellCall& call, const Scope& scope) -> Result<Exit> {
    Exit exit = TRY(slot.run(shell_command(call, command_env), scope));
    exit.out = secrets.mask(std::move(exit.out));
    return exit;
  };
  const auto make_tool_context = [&] {
    tools::ToolContext made{
        slot.project_files(), slot.seen_project(), shell, assignment.policy, tools, &assignment.checks, secrets};
    made.settings.only_files = assignment.only_files;
    return made;
  };
  // From the checkout, where the index and the ignored files are, and which the lane cannot change.
  const auto knowledge =
      TRY(knowledge::Knowledge::load(stage.site.repository.project, knowledge_settings, assignment.policy, secrets));
  if (!has_reported->test_and_set()) knowledge->report_problems(context);
  knowledge->search->start(context);
  knowledge::RuleScopes scopes{knowledge::RuleScope::coding};
  if (!assignment.target.empty()) scopes.push_back(knowledge::RuleScope::fix);
  const agent::AgentTask task{.prompt = assignment.prompt,
                              .provider = provider,
                              .settings = settings,
                              .tool_context = make_tool_context,
                              .secrets = secrets,
                              .on_spend = assignment.on_spend,
                              .knowledge = knowledge,
                              .scopes = scopes};
  const agent::AgentEnd end = TRY(agent::run_agent(task, context));
  return LaneEnd{end.summary, end.question};
}

}  // namespace

Lane builtin_lane(const config::ProviderSettings& provider, const config::AgentSettings& settings,
                  const config::ToolSettings& tools, const config::KnowledgeSettings& knowledge) {
  constexpr std::int64_t large_model = 30'000'000'000;
  const auto url = Url::parse(provider.base_url);
  return {.name = "builtin",
          .model = provider.model,
          .is_capable = provider.parameters > 0 ? provider.parameters >= large_model : url && url->scheme == "https",
          .work = std::bind_front(run_builtin_lane, provider, settings, tools, knowledge,
                                  std::make_shared<std::atomic_flag>())};
}

}  // namespace korun::lanes
