#include "compat/koru/handoff.hpp"

#include "ops/changes/git_guard.hpp"
#include "run/lanes/ai_tools.hpp"
#include "util/process/replace_process.hpp"

namespace korun {

Result<Handoff> save_handoff(Project& project, const BriefRequest& request) {
  constexpr std::string_view name = ".planfile/.koru/prompts/latest-agent-prompt.md";
  Handoff handoff{brief_as_markdown(TRY(make_brief(project, request))), project.folder / name};
  if (project.store.initialised()) project.start_journal();
  TRY(project.write_own_file(name, handoff.prompt));
  return handoff;
}

Result<Json> launchable_agent(const Path& project, const std::string& id) {
  const ToolRegistry agents{.tools = TRY(detect_agents(project))};
  Json agent = id.empty() ? recommended_agent(agents.tools) : TRY(agents.find(id));
  if (agent.is_null())
    return fail(Fault::bad_input, "no agent is installed. `korun agent --list` names those that korun knows.");
  if (agent["launchable"] != true)
    return fail(Fault::bad_input, "{} cannot be launched. {}", text_at(agent, "label"), text_at(agent, "reason"));
  return agent;
}

Result<> launch_agent(const Project& project, const Json& agent, const Handoff& handoff) {
  Environment environment = TRY(guarded_environment(project));
  environment["KORUN_PROMPT_FILE"] = handoff.file;
  const Strings argv = {text_at(agent, "command")};
  project.context.announce({Effect::Kind::process, argv[0], {{"argv", argv}, {"cwd", project.folder.string()}}});
  return std::unexpected(replace_process(argv[0], argv, environment, project.folder));
}

}  // namespace korun
