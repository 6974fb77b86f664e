#include "faces/cli/compat/compat_commands.hpp"

namespace korun::cli {

Strings with_agent_command_first(Strings arguments) {
  const Strings with_value = {"--project", "--model", "--ollama-url", "--config", "--work-dir",
                              "--verify",  "--mode",  "--format",     "-s",       "--session"};
  const Strings alone = {"--no-tui", "--no-fix", "--verbose", "--resume", "--continue"};
  bool names_agent = false;
  auto word = arguments.begin();
  for (; word != arguments.end(); ++word) {
    const std::string flag = word->substr(0, word->find('='));
    if (!has(with_value, flag) && !has(alone, flag)) break;
    // The brief takes these two as well.
    names_agent = names_agent || (flag != "--project" && flag != "--format");
    if (has(with_value, *word) && word + 1 != arguments.end()) ++word;
  }
  if (word == arguments.end() ? names_agent : *word == "--") {
    arguments.insert(arguments.begin(), "chat");
  } else if (names_agent && !word->starts_with('-')) {
    std::rotate(arguments.begin(), word, word + 1);
  }
  return arguments;
}

}  // namespace korun::cli
