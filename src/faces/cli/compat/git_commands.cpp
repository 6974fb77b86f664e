#include "faces/cli/compat/compat_commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/changes/commit_and_push.hpp"

namespace korun::cli {
namespace {

struct GitArguments {
  ops::CommitRequest commit;
  ops::PushRequest push;
  bool then_push = false;
  Strings more_paths;
};

int show_program_result(const Exit& exit) {
  write_out(printable(exit.out), exit.succeeded() ? stdout : stderr);
  return exit.code;
}

CommandSpec tagi_verb(const std::string& verb, const std::string& help, bool commits) {
  struct Arguments {
    ops::TagiRequest request;
    std::string path = ".";
    std::string format = "table";
  };
  const auto given = std::make_shared<Arguments>(Arguments{{verb}});
  const auto run = [given](Invocation invocation) -> Result<int> {
    invocation.folder = real_path(invocation.folder / given->path);
    if (!is_folder(invocation.folder)) return fail(Fault::bad_input, "{} is not a folder", given->path);
    const Exit exit = TRY(ops::run_tagi(Console(invocation, stderr).caller(), given->request));
    if (given->format == "table") return show_program_result(exit);
    write_json({{"dry_run", given->request.dry_run}, {"exit_code", exit.code}, {"output", exit.out}});
    return exit.code;
  };
  std::vector<Option> options = {{"path", &given->path, "The project (default: this one)"},
                                 {"--format", &given->format, "How to print it (default: table)", {"table", "json"}}};
  if (commits) {
    append(options, {{"--message", &given->request.message, "The commit's message (default: tagi's)"},
                     {"--dry-run", &given->request.dry_run, "Only show what would be committed"},
                     {"-y,--yes", &given->request.confirmed, "Do not ask first"}});
  }
  return {verb, help, options, run};
}

}  // namespace

CommandSpec git_command() {
  const auto given = std::make_shared<GitArguments>();
  const auto commit = [given](const Invocation& invocation) -> Result<int> {
    ops::CommitRequest request = given->commit;
    if (request.paths.empty() && !given->more_paths.empty())
      return fail(Fault::bad_input, "put --add before the paths");
    append(request.paths, given->more_paths);
    if (given->then_push) request.push = given->push;
    return show_program_result(TRY(ops::commit_changes(Console(invocation, stderr).caller(), request)));
  };
  const auto push = [given](const Invocation& invocation) -> Result<int> {
    return show_program_result(TRY(ops::push_changes(Console(invocation, stderr).caller(), given->push)));
  };
  const Option set_upstream{"--set-upstream", &given->push.set_upstream, "Make the branch track the one pushed to"};
  const CommandSpec commit_spec{
      "commit",
      "Commit, leaving out the paths that the policy forbids",
      {{.names = "-m,--message", .value = &given->commit.message, .help = "The message", .required = true},
       {"-a,--all", &given->commit.all, "Stage every change first"},
       {"--add", &given->commit.paths, "Stage these paths first"},
       {"paths", &given->more_paths, "More paths for --add"},
       {"--allow-empty", &given->commit.allow_empty, "Commit even with no change"},
       {"--no-verify", &given->commit.no_verify, "Skip git's hooks"},
       {"--dry-run", &given->commit.dry_run, "Only list what would be committed"},
       {"--push", &given->then_push, "Push afterwards"},
       {"--remote", &given->push.remote, "Where to (default: origin)"},
       {"--branch", &given->push.branch, "Which branch (default: the current one)"},
       set_upstream},
      commit};
  const CommandSpec push_spec{"push",
                              "Push a branch",
                              {{"remote", &given->push.remote, "Where to (default: origin)"},
                               {"branch", &given->push.branch, "Which branch (default: the current one)"},
                               {"--dry-run", &given->push.dry_run, "Send nothing"},
                               set_upstream},
                              push};
  return {
      .name = "git", .help = "Commit and push, as far as the policy allows", .subcommands = {commit_spec, push_spec}};
}

CommandSpec tagi_command() {
  return {.name = "tagi",
          .help = "Have the program tagi group the uncommitted changes, and commit them",
          .subcommands = {tagi_verb("status", "Count the changes in each group", false),
                          tagi_verb("analyze", "List the changes by group", false),
                          tagi_verb("safe", "Commit the changes to documents and tests", true),
                          tagi_verb("auto", "Commit all changes", true),
                          tagi_verb("deploy", "Commit all changes, and push", true)}};
}

}  // namespace korun::cli
