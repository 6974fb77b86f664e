#include "config/policy.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/shell.hpp"

namespace korun::config {
namespace {

// A git command line after git's own options.
struct GitUse {
  std::string verb;
  std::string flags;  // each followed by a space
  Strings operands;
  bool names_paths = false;
};

GitUse read_git_use(const Strings& arguments) {
  auto word = arguments.begin();
  for (; word != arguments.end() && word->starts_with('-'); ++word) {
    const bool takes_value = *word == "-C" || *word == "-c" || *word == "--git-dir" || *word == "--work-tree";
    if (takes_value && word + 1 != arguments.end()) ++word;
  }
  if (word == arguments.end()) return {};
  GitUse use{*word};
  for (++word; word != arguments.end() && !use.names_paths; ++word) {
    use.names_paths = *word == "--" && word + 1 != arguments.end();
    if (word->starts_with('-') && *word != "-") {
      use.flags.append(*word).push_back(' ');
    } else {
      use.operands.push_back(*word);
    }
  }
  return use;
}

bool git_commits(const GitUse& use) {
  static const Pattern verb("^(commit|merge|cherry-pick|revert|am|rebase|pull)$");
  static const Pattern harmless("--(dry-run|no-commit|abort|quit|ff-only|help) ");
  return verb.found_in(use.verb) && !harmless.found_in(use.flags);
}

bool git_lists(const GitUse& use) {
  static const Pattern listing(R"((^| )(-l|-n\d*|-v|--(list|(no-)?contains|(no-)?merged|points-at|verify)\S*) )");
  return use.operands.empty() || listing.found_in(use.flags);
}

bool git_makes_branch(const GitUse& use) {
  static const Pattern creating(R"((^| )(-[a-z]*[bBcC]\S*|--(create|force-create|orphan|track)\S*|-t) )");
  if (use.verb == "checkout" || use.verb == "switch") return creating.found_in(use.flags);
  if (use.verb == "worktree") return has(use.operands, "add") && !use.flags.contains("--detach");
  return use.verb == "branch" && !git_lists(use);
}

bool git_switches(const GitUse& use, const Path& folder) {
  if (use.verb == "switch") return true;
  if (use.verb != "checkout" || use.names_paths) return false;
  return use.operands.size() == 1 && !path_exists(folder / use.operands[0]);
}

Result<> check_written_paths(const Policy& policy, const SimpleCommand& command, const Path& folder) {
  static const Pattern rewriter("^(rm|mv|cp|truncate|sed|perl|yq)$");
  const auto from_project = [&](const std::string& name) {
    return (folder / name).lexically_normal().lexically_relative(folder).string();
  };
  Strings written = command.written;
  if (command.program() == "tee") written.insert(written.end(), command.words.begin() + 1, command.words.end());
  const Globs forbidden(policy.forbidden_paths);
  for (const auto& name : written) {
    const std::string path = from_project(name);
    if (!path.starts_with("..") && forbidden.match(path))
      return fail(Fault::bad_input, "it writes to {}, which is among llm.forbidden_paths in {}", name, policy_file);
  }
  const bool in_place = std::ranges::any_of(command.words, [](const auto& word) { return word.starts_with("-i"); });
  const std::string program = command.program();
  if (program == "cp") written.push_back(command.words.back());
  if (rewriter.found_in(program) && (in_place || program == "rm" || program == "mv" || program == "truncate"))
    append(written, command.words);
  for (const auto& name : written) {
    if (!policy.require_lifecycle || !from_project(name).starts_with(".planfile/sprints")) continue;
    return fail(Fault::bad_input, "it edits {} by hand; llm.require_planfile_lifecycle in {} wants `korun ticket` used",
                name, policy_file);
  }
  return {};
}

}  // namespace

Result<> Policy::check_git(const Strings& arguments, const Path& folder) const {
  const GitUse use = read_git_use(arguments);
  const bool pushes = use.verb == "push" && !use.flags.contains("--dry-run ");
  // Making a branch with checkout or switch is one act, which the one switch permits.
  const bool makes_branch = git_makes_branch(use);
  for (const auto& [breaks, key] :
       {std::pair{!allow_commit && git_commits(use), "commit"}, std::pair{!allow_push && pushes, "push"},
        std::pair{!allow_branch_create && makes_branch, "branch_create"},
        std::pair{!allow_branch_switch && !makes_branch && git_switches(use, folder), "branch_switch"},
        std::pair{!allow_tag && use.verb == "tag" && !git_lists(use), "tag"}}) {
    if (breaks)
      return fail(Fault::bad_input, "`git {}` needs llm.allow_{} set to true in {}", use.verb, key, policy_file);
  }
  return {};
}

Result<> Policy::check_command(std::string_view script, const Path& folder) const {
  static const Pattern blanks(R"([ \t]+)");
  static const Pattern wordy(R"(\w)");
  // Two of the default patterns are ordinary words, which turn up in names such as test_shutdown.py.
  static const Pattern inside_name(R"(\w(shutdown|reboot)|(shutdown|reboot)(\w|\.\w))");
  const ShellReading reading = read_shell(script);
  std::string text(script);
  for (const auto& command : reading.commands) text.append("\n").append(join(command.words, " "));
  const std::string without_names = inside_name.replace_all(text, "");
  for (const auto& pattern : allow_destructive_shell ? Strings() : forbidden_commands) {
    // In a pattern that is all punctuation, such as the fork bomb, blanks mean nothing.
    const char* blank = wordy.found_in(pattern) ? " " : "";
    const std::string& searched = pattern == "shutdown" || pattern == "reboot" ? without_names : text;
    if (trim(pattern).empty() || !blanks.replace_all(searched, blank).contains(blanks.replace_all(pattern, blank)))
      continue;
    return fail(Fault::bad_input, "it holds '{}', which the policy forbids (llm.forbidden_shell_patterns in {})",
                pattern, policy_file);
  }
  for (const auto& command : reading.commands) {
    if (command.program() == "git") TRY(check_git(Strings(command.words.begin() + 1, command.words.end()), folder));
    TRY(check_written_paths(*this, command, folder));
  }
  return {};
}

}  // namespace korun::config
