#include "agent/tools/tool.hpp"
#include "util/core/words.hpp"

namespace korun::tools {
namespace {

constexpr std::size_t most_shown_commits = 100;

// In the sandbox, because a repository's settings can make git run programs.
Result<std::string> git_in_sandbox(const ToolUse& use, const Strings& arguments, bool writes = false) {
  const ShellCall call{"git --no-optional-locks -c core.quotePath=false " + quote_words(arguments),
                       std::chrono::minutes(2), !writes};
  Exit exit = TRY(use.kit.tool_context.shell(call, use.context));
  if (exit.succeeded()) return std::move(exit.out);
  return fail("git failed: {}\n{}", shorten(trim(printable(exit.out + exit.err)), 2000), ending_of(exit, call.timeout));
}

struct GitChange {
  std::string state;  // the two letters of `git status --short`
  std::string path;   // from the project's folder
};

Result<std::vector<GitChange>> changes_in_git(const ToolUse& use) {
  const std::string prefix(trim(TRY(git_in_sandbox(use, {"rev-parse", "--show-prefix"}))));
  const std::string listed =
      TRY(git_in_sandbox(use, {"status", "--porcelain", "-z", "--no-renames", "-uall", "--", "."}));
  std::vector<GitChange> changes;
  for (const auto entry : split(listed, '\0')) {
    if (entry.size() > 3 + prefix.size())
      changes.push_back({std::string(entry.substr(0, 2)), std::string(entry.substr(3 + prefix.size()))});
  }
  return changes;
}

// The model gets the diff of no hidden file: those are found first, and left out by name.
Result<std::string> visible_diff(const ToolUse& use, const Strings& options) {
  Strings diff = {"diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--relative"};
  Strings listing = diff;
  append(listing, {"--name-only", "-z"});
  for (Strings* each : {&diff, &listing}) {
    append(*each, options);
    append(*each, {"--", "."});
  }
  const std::string names = TRY(git_in_sandbox(use, listing));
  for (const auto name : split(names, '\0')) {
    if (use.files.hidden(name)) diff.push_back(fmt::format(":(exclude,literal){}", name));
  }
  return printable(TRY(git_in_sandbox(use, diff)));
}

Result<std::string> show_git_status(const ToolUse& use) {
  TRY(use.require({.script = "git status"}));
  const std::string branch(trim(TRY(git_in_sandbox(use, {"branch", "--show-current"}))));
  std::string lines;
  for (const auto& [state, path] : TRY(changes_in_git(use))) {
    if (!use.files.hidden(path)) lines += fmt::format("{} {}\n", state, path);
  }
  return fmt::format("{}\n{}", branch.empty() ? "On no branch" : "On branch " + branch,
                     lines.empty() ? "No changes." : lines);
}

Result<std::string> show_git_diff(const ToolUse& use) {
  const std::string ref(trim(use.text("ref")));
  // A colon would name a file inside a commit.
  if (ref.starts_with('-') || ref.contains(':') || ref.contains('\0'))
    return fail("ref must name a commit or a range, such as HEAD~1 or main..HEAD.");
  TRY(use.require({.subject = ref, .script = "git diff"}));
  Strings options;
  if (use.flag("staged")) options.emplace_back("--cached");
  if (!ref.empty()) options.push_back(ref);
  const std::string diff = TRY(visible_diff(use, options));
  return diff.empty() ? "No differences." : diff;
}

Result<std::string> show_changed_files(const ToolUse& use) {
  TRY(use.require({.script = "git diff"}));
  const bool has_commit = git_in_sandbox(use, {"rev-parse", "--verify", "HEAD"}).has_value();
  std::string text = TRY(visible_diff(use, {"-U10", has_commit ? "HEAD" : "--cached"}));
  for (const auto& [state, path] : TRY(changes_in_git(use))) {
    if (state != "??" || use.files.hidden(path)) continue;
    const std::string content = text.size() < tool_result_limit ? use.files.read(path).value_or("") : "";
    text += fmt::format("New file {}:\n{}\n", path, shorten(content, tool_result_limit / 8));
  }
  return text.empty() ? "No changes." : text;
}

Result<std::string> show_git_log(const ToolUse& use) {
  const Path path = TRY(use.files.locate(use.text("path")));
  TRY(use.require({.paths = {path}, .script = "git log"}));
  const std::size_t count = use.count("count") == 0 ? 10 : std::min(use.count("count"), most_shown_commits);
  Strings log = {"--literal-pathspecs", "log", "--no-color", "--format=%h %as %an: %s", fmt::format("-{}", count)};
  if (path != ".") append(log, {"--", path});
  const std::string text = printable(TRY(git_in_sandbox(use, log)));
  return text.empty() ? "No commits." : text;
}

// Of the changed files, those under the named paths, or else those that are staged.
Result<Strings> files_to_commit(const ToolUse& use) {
  std::vector<Path> named;
  for (const auto& each : strings_at(use.arguments, "files")) {
    const Path whole = TRY(use.files.locate(each));
    if (use.files.folder().exists(whole) || !each.contains(' ')) {
      named.push_back(whole);
      continue;
    }
    for (const auto word : split(each, ' ')) named.push_back(TRY(use.files.locate(word)));
  }
  Strings files;
  for (const auto& change : TRY(changes_in_git(use))) {
    const auto holds_it = [&](const Path& path) { return path == "." || is_inside(change.path, path); };
    const bool staged = change.state[0] != ' ' && change.state[0] != '?';
    if (named.empty() && staged && !use.files.writable(change.path))
      return fail("A file that the project's policy protects is staged. Name the files to commit.");
    if ((named.empty() ? staged : std::ranges::any_of(named, holds_it)) && use.files.writable(change.path))
      files.push_back(change.path);
  }
  if (files.empty()) return fail("There is nothing to commit. Name changed files in `files`; git_status lists them.");
  return files;
}

Result<std::string> make_git_commit(const ToolUse& use) {
  const ToolContext& tool_context = use.kit.tool_context;
  const std::string message(trim(use.text("message")));
  if (const auto allowed = tool_context.policy.check_git({"commit"}, tool_context.folder); !allowed)
    return fail("That is forbidden: {}. Leave your changes uncommitted.", allowed.error().message);
  if (message.empty() || message.contains('\0')) return fail("The message must be text that says what changed.");
  const Strings files = TRY(files_to_commit(use));
  TRY(use.require({.kind = ToolAction::Kind::edit,
                   .subject = fmt::format("{} ({})", message, join(files, ", ")),
                   .paths = files,
                   .script = "git commit"}));
  Strings commit = {"--literal-pathspecs", "commit", "-m", message, "--"};
  if (use.arguments.contains("files")) {
    Strings add = {"update-index", "--add", "--remove", "--"};
    append(add, files);
    TRY(git_in_sandbox(use, add, true));
    append(commit, files);
  }
  return printable(TRY(git_in_sandbox(use, commit, true)));
}

}  // namespace

ToolList git_tools() {
  constexpr auto reads = Tool::Nature::reads;
  return {
      {{"git_status", "Show the branch and the changed files.", parameters_of({})},
       reads,
       "reading git's status",
       show_git_status},
      {{"git_diff", "Show uncommitted changes, or those since ref.", parameters_of({"ref?", "staged?:boolean"})},
       reads,
       "reading the diff",
       show_git_diff},
      {{"git_log", "Show recent commits.", parameters_of({"path?", "count?:integer"})},
       reads,
       "reading the log",
       show_git_log},
      {{"read_changed_files", "Show every change since the last commit, new files too.", parameters_of({})},
       reads,
       "reading the changes",
       show_changed_files},
      {{"git_commit", "Commit the named files, or else what is staged.", parameters_of({"message", "files?:array"})},
       Tool::Nature::runs,
       "committing",
       make_git_commit},
  };
}

}  // namespace korun::tools
