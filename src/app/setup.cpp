#include "app/setup.hpp"

#include "config/trust.hpp"
#include "workspace/git.hpp"

namespace korun {
namespace {

constexpr std::string_view starter_settings =
#include "app/koru.yaml.inc"
    ;

// Git cannot see into an ignored folder, so the second line undoes the one that koru writes.
constexpr std::array ignore_lines = {"/.koru/", "!/.planfile/.koru/", "/.planfile/.koru/*",
                                     "!/.planfile/.koru/policy.yaml", "/.planfile/.store.lock"};

Result<> write_in_project(const Project& project, std::string_view name, std::string_view text, Initialised& result) {
  const Path path = project.folder / name;
  if (!is_inside(real_path(path), project.folder) || std::filesystem::is_symlink(path)) {
    return fail(Fault::bad_input, "{} is a link; replace it with a file or folder of the project's own", path.string());
  }
  project.context.announce({Effect::Kind::file, "write", {{"paths", {name}}}});
  result.written.emplace_back(name);
  return write_file(path, text);
}

Result<> extend_gitignore(const Project& project, Initialised& result) {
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
bool settings_are_users_own(const Project& project) {
  const auto tracked =
      ask_git(project.folder, {{"ls-files", "--", "koru.yaml", ".kodrun", ".planfile"}}, project.context);
  return tracked && tracked->empty() && !std::filesystem::is_symlink(project.folder / "koru.yaml");
}

}  // namespace

Result<Initialised> initialise_project(const Caller& caller, bool again) {
  const auto project = TRY(Project::open_exactly(caller, caller.folder));
  if (project->store.initialised() && !again) {
    return fail("{} is set up already. `korun --init --force` adds what is missing, and overwrites nothing.",
                project->folder.string());
  }
  const bool had_tickets = path_exists(project->folder / ".planfile");
  Initialised result{project->folder};
  project->start_journal();
  TRY(extend_gitignore(*project, result));
  for (const auto& [name, text] :
       {std::pair{std::string_view("koru.yaml"), starter_settings}, std::pair{policy_file, default_policy_text()}}) {
    if (!path_exists(project->folder / name)) TRY(write_in_project(*project, name, text, result));
  }
  if (!project->store.initialised()) result.written.emplace_back(".planfile/sprints/current.yaml");
  TRY(project->store.initialise());

  const Json sensitive = project->sensitive();
  if (!had_tickets && (sensitive.empty() || settings_are_users_own(*project))) {
    TRY(grant_trust(project->folder, sensitive));
  } else if (const Trust trust = TRY(check_trust(project->folder, sensitive));
             !trust.granted || !trust.changes.empty()) {
    result.notices.emplace_back("it came with settings or tickets of its own; read them, then run `korun trust`");
  }
  const auto repository = find_repository(project->folder);
  const auto ignored =
      ask_git(project->folder, {.arguments = {"check-ignore", std::string(policy_file)}, .highest_good_code = 1},
              project->context);
  if (!repository) result.notices.push_back(repository.error().message);
  if (ignored && !ignored->empty())
    result.notices.emplace_back("git ignores all of .planfile here, so changes to the policy will not show in a diff");
  return result;
}

Result<Strings> trust_project(const Caller& caller) {
  const auto project = TRY(Project::open(caller));
  Trust trust = TRY(check_trust(project->folder, project->sensitive()));
  if (project->store.initialised()) project->start_journal();
  project->context.announce({Effect::Kind::file, "trust", {{"changes", trust.changes}}});
  TRY(grant_trust(project->folder, project->sensitive()));
  return std::move(trust.changes);
}

}  // namespace korun
