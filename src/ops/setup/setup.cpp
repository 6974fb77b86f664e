#include "ops/setup/setup.hpp"

#include <sys/stat.h>

#include "config/trust.hpp"
#include "run/lanes/ai_tools.hpp"
#include "tickets/pipeline.hpp"
#include "workspace/git.hpp"

namespace korun::ops {
namespace {

constexpr std::string_view starter_settings =
#include "ops/setup/koru.yaml.inc"
    ;

// Git cannot see into an ignored folder, so the second line undoes the one that koru writes.
constexpr std::array ignore_lines = {"/.koru/", "!/.planfile/.koru/", "/.planfile/.koru/*",
                                     "!/.planfile/.koru/policy.yaml", "/.planfile/.store.lock"};

Result<> write_in_project(const project::Project& project, std::string_view name, std::string_view text,
                          Initialised& result) {
  result.written.emplace_back(name);
  return project.write_own_file(name, text);
}

Result<> write_lane_scripts(const project::Project& project, const std::string& lane, Initialised& result) {
  constexpr std::string_view exports = ".planfile/.koru/shell-env.sh";
  constexpr std::string_view runner = ".planfile/.koru/run-autonomous.sh";
  const Environment variables = TRY(lanes::lane_variables(lane, project.folder));
  if (variables.empty()) {
    if (!is_inside(real_path(project.folder / exports), project.folder)) return {};
    project.context.announce({Effect::Kind::file, "remove", {{"paths", {exports, runner}}}});
    TRY(remove_tree(project.folder / exports));
    return remove_tree(project.folder / runner);
  }
  TRY(write_in_project(project, exports, lanes::as_exports(variables), result));
  TRY(write_in_project(
      project, runner,
      fmt::format("#!/bin/sh\ncd \"$(dirname \"$0\")/../..\" && exec korun autonomous up --agent-lane {} \"$@\"\n",
                  variables.at("KORU_AUTOPILOT_INSTANCE")),
      result));
  if (chmod((project.folder / runner).c_str(), 0755) != 0) return fail_errno("change the mode of", runner);
  return {};
}

Result<> extend_gitignore(const project::Project& project, Initialised& result) {
  std::string text = TRY(read_file_if_present(project.folder / ".gitignore")).value_or("");
  if (has(split_lines(text), "!/.planfile/.koru/policy.yaml")) return {};
  const std::string_view end = text.contains("\r\n") ? "\r\n" : "\n";
  if (!text.empty() && !text.ends_with('\n')) text += end;
  text.append(text.empty() ? "" : end)
      .append("# korun's logs and caches; its policy stays visible, for review")
      .append(end);
  for (const char* line : ignore_lines) text.append(line).append(end);
  return write_in_project(project, ".gitignore", text, result);
}

// A file that git tracks may have come with a clone. Where git cannot say, any might have.
bool settings_are_users_own(const project::Project& project) {
  const auto tracked = workspace::ask_git(
      project.folder, {{"ls-files", "--", "koru.yaml", ".kodrun", ".kodrun.yaml", ".koder", ".planfile", "wup.yaml"}},
      project.context);
  return tracked && tracked->empty() && !std::filesystem::is_symlink(project.folder / "koru.yaml");
}

}  // namespace

Result<Initialised> initialise_project(const project::Caller& caller, const InitRequest& request) {
  const auto project = TRY(project::Project::open_exactly(caller, caller.folder));
  const bool has_store = path_exists(project->folder / ".planfile/config.yaml");
  const bool comes_back = !has_store && project->store.initialised();
  if (has_store && !request.again) {
    return fail("{} is set up already. `korun --init --force` adds what is missing, and overwrites nothing.",
                project->folder.string());
  }
  const tickets::Pipeline pipeline =
      request.pipeline.empty() ? tickets::Pipeline() : TRY(tickets::read_pipeline(request.pipeline));
  // What is wrong with the sprint's name or the tickets shows before anything is written.
  if (!request.pipeline.empty())
    TRY(tickets::store_pipeline(project->store.dry(), pipeline, request.sprint, request.again));
  TRY(project->store.dry().initialise(request.sprint));
  const bool had_tickets = path_exists(project->folder / ".planfile/sprints");
  Initialised result{project->folder};
  if (comes_back)
    result.notices.emplace_back("its tickets are back from korun's copy; `korun ticket delete` removes any of them");
  project->start_journal();
  TRY(extend_gitignore(*project, result));
  std::string policy(config::default_policy_text());
  if (comes_back) policy = read_file(config::policy_copy(project->folder)).value_or(policy);
  for (const auto& [name, text] : {std::pair{std::string_view("koru.yaml"), starter_settings},
                                   std::pair{config::policy_file, std::string_view(policy)}}) {
    if (!path_exists(project->folder / name)) TRY(write_in_project(*project, name, text, result));
  }
  if (!project->store.initialised() || !request.pipeline.empty())
    result.written.push_back(fmt::format(".planfile/sprints/{}.yaml", request.sprint));
  if (request.shares) TRY(project->store.initialise(request.sprint, true));
  if (!request.pipeline.empty()) {
    const Path kept = TRY(tickets::store_pipeline(project->store, pipeline, request.sprint, request.again)).replaced;
    if (!kept.empty()) result.notices.push_back("the tickets that made way are kept in " + kept.string());
  }
  TRY(project->store.initialise(request.sprint));
  if (!request.agent_lane.empty()) TRY(write_lane_scripts(*project, request.agent_lane, result));

  const Json sensitive = project->sensitive();
  const bool would_run_nothing = sensitive.empty() && !path_exists(project->folder / "wup.yaml");
  // An archive brings untracked files too, so sending a variable somewhere always takes the user's word.
  const bool sends_variables = dump_json(sensitive).contains("${");
  if (!had_tickets && !sends_variables && (would_run_nothing || settings_are_users_own(*project))) {
    TRY(config::grant_trust(project->folder, sensitive));
  } else if (const config::Trust trust = TRY(config::check_trust(project->folder, sensitive));
             !trust.granted || !trust.changes.empty()) {
    result.notices.emplace_back("it came with settings or tickets of its own; read them, then run `korun trust`");
  }
  const auto repository = workspace::find_repository(project->folder);
  const auto ignored = workspace::ask_git(
      project->folder, {.arguments = {"check-ignore", std::string(config::policy_file)}, .highest_good_code = 1},
      project->context);
  if (!repository) result.notices.push_back(repository.error().message);
  if (ignored && !ignored->empty())
    result.notices.emplace_back("git ignores all of .planfile here, so changes to the policy will not show in a diff");
  return result;
}

Result<Initialised> set_agent_lane(const project::Caller& caller, const std::string& lane) {
  const auto project = TRY(project::Project::open_initialised(caller));
  Initialised result{project->folder};
  project->start_journal();
  TRY(write_lane_scripts(*project, lane, result));
  return result;
}

Result<Strings> trust_project(const project::Caller& caller) {
  const auto project = TRY(project::Project::open(caller));
  config::Trust trust = TRY(config::check_trust(project->folder, project->sensitive()));
  if (project->store.initialised()) project->start_journal();
  project->context.announce({Effect::Kind::file, "trust", {{"changes", trust.changes}}});
  TRY(config::grant_trust(project->folder, project->sensitive()));
  return std::move(trust.changes);
}

}  // namespace korun::ops
