#include "compat/koru/handoff.hpp"

#include "ops/changes/git_guard.hpp"
#include "run/lanes/ai_tools.hpp"
#include "util/process/replace_process.hpp"

namespace korun::compat {

Result<Handoff> save_handoff(project::Project& project, const ops::BriefRequest& request) {
  constexpr std::string_view name = ".planfile/.koru/prompts/latest-agent-prompt.md";
  Handoff handoff{ops::brief_as_markdown(TRY(ops::make_brief(project, request))), project.folder / name};
  if (project.store.initialised()) project.start_journal();
  TRY(project.write_own_file(name, handoff.prompt));
  return handoff;
}

Result<Json> launchable_agent(const Path& project, const std::string& id) {
  const lanes::ToolRegistry agents{.tools = TRY(lanes::detect_agents(project))};
  Json agent = id.empty() ? lanes::recommended_agent(agents.tools) : TRY(agents.find(id));
  if (agent.is_null())
    return fail(Fault::bad_input, "no agent is installed. `korun agent --list` names those that korun knows.");
  if (agent["launchable"] != true)
    return fail(Fault::bad_input, "{} cannot be launched. {}", text_at(agent, "label"), text_at(agent, "reason"));
  return agent;
}

Result<> launch_agent(const project::Project& project, const Json& agent, const Handoff& handoff) {
  Environment environment = TRY(ops::guarded_environment(project));
  environment["KORUN_PROMPT_FILE"] = handoff.file;
  const Strings argv = {text_at(agent, "command")};
  project.context.announce({Effect::Kind::process, argv[0], {{"argv", argv}, {"cwd", project.folder.string()}}});
  return std::unexpected(replace_process(argv[0], argv, environment, project.folder));
}

}  // namespace korun::compat
