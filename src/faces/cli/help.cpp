#include "faces/cli/help.hpp"

#include "faces/cli/terminal.hpp"

namespace korun::cli {
namespace {

// In the order in which a new user needs them.
constexpr std::array everyday_commands = {"wizard", "--init", "auto", "serve", "chat", "task",    "ticket", "show",
                                          "accept", "reject", "undo", "retry", "",     "--queue", "scan",   "doctor"};

std::string_view heading_of(ops::Subject subject) {
  switch (subject) {
    case ops::Subject::setup:
      return "Setting up";
    case ops::Subject::work:
      return "Getting tickets worked";
    case ops::Subject::tickets:
      return "Tickets";
    case ops::Subject::changes:
      return "Changes, and your decisions on them";
    case ops::Subject::agent:
      return "The built-in agent";
    case ops::Subject::servers:
      return "Servers and editors";
    case ops::Subject::screens:
      return "The journal and screens";
    case ops::Subject::help:
      return "Help";
    case ops::Subject::compat:
      return "For those who come from koru";
  }
  std::unreachable();
}

std::string help_line(const CommandSpec& command) {
  return fmt::format("  korun {:<19}{}\n", command.name, command.help);
}

// `commands` must be in the order of their subjects.
std::string help_by_subject(const std::vector<CommandSpec>& commands) {
  std::string text;
  std::optional<ops::Subject> subject;
  for (const auto& command : commands) {
    if (std::exchange(subject, command.subject) != command.subject)
      text += fmt::format("{}{}:\n", text.empty() ? "" : "\n", heading_of(command.subject));
    text += help_line(command);
  }
  return text + "\n`korun help COMMAND` says what one takes, and `korun reference` prints every flag and setting.\n";
}

}  // namespace

std::string help_overview(const std::vector<CommandSpec>& commands) {
  std::string text =
      "Works through a repository's tickets, and accepts only what it has verified.\n\nEveryday commands:\n";
  for (const char* name : everyday_commands) {
    const CommandSpec& command = *std::ranges::find(commands, name, &CommandSpec::name);
    text += fmt::format("  korun {:<9}{}\n", command.name, command.help);
  }
  return text + "\n`korun help --all` lists every command; `korun help COMMAND` explains one.\n";
}

CommandSpec help_command(std::vector<CommandSpec> (*all_commands)()) {
  struct Arguments {
    Strings words;
    bool all = false;
  };
  const auto given = std::make_shared<Arguments>();
  // Without --all it never runs, because the parser reads `help WORDS` as `WORDS --help`.
  const auto run = [given, all_commands](const Invocation&) -> Result<int> {
    if (!given->words.empty()) return fail(Fault::bad_input, "give either --all or a command");
    write_out(help_by_subject(all_commands()));
    return 0;
  };
  return {
      "help",
      "Explain one command, or list them all",
      {{"command", &given->words, "Such as `ticket list`"}, {"--all", &given->all, "List every command, by subject"}},
      run};
}

}  // namespace korun::cli
