#include "run/lanes/ladder.hpp"

#include "agent/llm/discovery.hpp"
#include "run/lanes/drafts.hpp"
#include "run/lanes/known_agents.hpp"
#include "util/formats/url.hpp"

namespace korun::lanes {
namespace {

bool cost_is_known(const config::ProviderSettings& provider) {
  const auto url = Url::parse(provider.base_url);
  return provider.input_price > 0 || provider.output_price > 0 || !url || url->is_loopback() ||
         url->host == "openrouter.ai";
}

// A budget of cost alone would never stop a lane that does not tell it.
Result<> check_budgets_hold(const config::Settings& settings, const std::string& lane) {
  for (const auto& [name, budget] :
       {std::pair("ticket", settings.ticket_budget), std::pair("run", settings.run_budget)}) {
    if (budget.cost == 0 || budget.tokens > 0 || budget.seconds > 0) continue;
    return fail(
        Fault::bad_input,
        "work.budget.{} has only a cost, and korun cannot know what the lane {} costs. Add `tokens` or `time` to it{}.",
        name, lane, lane == "builtin" ? ", or give the provider a `price`" : "");
  }
  return {};
}

// With no names, the default ladder.
Result<std::vector<Lane>> lanes_named(const Strings& names, const config::Settings& settings,
                                      const project::Checks& checks, const Scope& scope) {
  Strings known = {"fixers"};
  for (const auto& lane : settings.lanes) {
    if (lane.name == "fixers" || lane.name == "builtin") {
      return fail(Fault::bad_input, "lanes.{0}: korun has a lane named {0} already; choose another name", lane.name);
    }
    const bool is_like_an_agent = !lane.agent.empty() || !lane.acp.empty() || !lane.arguments.empty() || lane.silence;
    if (!lane.command.empty() && is_like_an_agent)
      return fail(Fault::bad_input, "lanes.{}: `agent`, `acp`, `args` and `silence` do not go with `command`",
                  lane.name);
    known.push_back(lane.name);
  }
  known.emplace_back("builtin");
  const bool is_default = names.empty();
  const config::AgentSettings agent = TRY(config::read_agent_settings(settings.merged));
  const config::ToolSettings tools = TRY(config::read_tool_settings(settings.merged));
  const config::KnowledgeSettings knowledge = TRY(config::read_knowledge_settings(settings));
  std::vector<Lane> ladder;
  const auto add_builtin = [&](const config::ProviderSettings& provider) {
    if (wants_drafts(provider, agent, knowledge) && !has(known, "drafts"))
      ladder.push_back(drafts_lane(provider, tools));
    ladder.push_back(builtin_lane(provider, agent, tools, knowledge));
  };
  for (const auto& name : is_default ? known : names) {
    const auto configured = std::ranges::find(settings.lanes, name, &config::LaneSettings::name);
    if (!has(known, name) && !has(agent_lane_names(), name)) {
      return fail(Fault::bad_input, "there is no lane '{}'; there are: {}. So is each agent: {}", name,
                  join(known, ", "), join(agent_lane_names(), ", "));
    }
    if (!has(known, name)) {
      ladder.push_back(TRY(agent_lane({.name = name}, tools)));
    } else if (name == "fixers") {
      ladder.push_back(fixers_lane(checks));
    } else if (configured != settings.lanes.end()) {
      ladder.push_back(configured->command.empty() ? TRY(agent_lane(*configured, tools))
                                                   : command_lane(*configured, tools));
    } else if (settings.provider) {
      if (!cost_is_known(*settings.provider)) TRY(check_budgets_hold(settings, name));
      add_builtin(TRY(llm::resolve_provider(*settings.provider, scope)));
    } else if (!is_default || settings.lanes.empty()) {
      const auto local = llm::find_local_model(scope);
      if (local) add_builtin(*local);
      if (!local && !is_default) {
        return fail(
            Fault::bad_input,
            "the builtin lane needs a model. Start Ollama or llama-server, or set KORUN_BASE_URL and KORUN_MODEL.");
      }
    }
  }
  for (const auto& lane : ladder) {
    if (!lane.tells_cost) TRY(check_budgets_hold(settings, lane.name));
  }
  return ladder;
}

}  // namespace

Result<std::vector<Lane>> build_ladder(const config::Settings& settings, const project::Checks& checks,
                                       const Scope& scope) {
  std::vector<Lane> ladder = TRY(lanes_named(settings.ladder, settings, checks, scope));
  const std::string name = config::WorkSection::opinion.in(settings.merged);
  if (name == "off") return ladder;
  if (name == "fixers") return fail(Fault::bad_input, "work.opinion: the fixers cannot give one; name a model's lane");
  std::shared_ptr<const Lane> reviewer;
  for (const auto& lane : ladder) {
    if (name.empty() ? lane.is_capable : lane.name == name) reviewer = std::make_shared<Lane>(lane);
  }
  if (!name.empty() && !reviewer)
    reviewer = std::make_shared<Lane>(TRY(lanes_named({name}, settings, checks, scope)).back());
  for (auto& lane : ladder) {
    if (lane.mechanical || !reviewer) continue;
    lane.reviewer = reviewer;
    lane.holds_login = lane.holds_login || reviewer->holds_login;
  }
  return ladder;
}

}  // namespace korun::lanes
