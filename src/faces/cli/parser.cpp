#include "faces/cli/parser.hpp"

#include <CLI/CLI.hpp>

#include "config/version.hpp"
#include "faces/cli/help.hpp"

namespace korun::cli {
namespace {

// A near miss would be a misleading hint for these.
const Strings upstream_only = {"dev", "ide", "self", "sync"};

struct Selection {
  std::string folder = ".";
  const CommandSpec* command = nullptr;
};

void add_option(CLI::App& parser, const Option& option) {
  CLI::Option* added = std::visit(
      [&]<class T>(T* value) {
        if constexpr (std::is_same_v<T, bool>) return parser.add_flag(option.names, *value, option.help);
        return parser.add_option(option.names, *value, option.help);
      },
      option.value);
  // A repeatable flag takes one value each time, and leaves the next word to the positionals.
  if (std::holds_alternative<Strings*>(option.value) && option.names.starts_with('-')) added->allow_extra_args(false);
  if (!std::holds_alternative<Strings*>(option.value) && option.names.starts_with('-')) added->take_last();
  if (option.is_integer()) added->check(CLI::Range(0, 1'000'000'000).description(""));
  if (std::holds_alternative<double*>(option.value)) added->check(CLI::Range(0.0, 1e9).description(""));
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
  if (option.help.empty()) added->group("");
  added->required(option.required);
}

std::string list_of_subcommands(const CommandSpec& group) {
  std::string text = fmt::format("Subcommands of {}:", group.name);
  for (const auto& each : group.subcommands) text += fmt::format("\n  {:<28}{}", each.name, each.help);
  return text;
}

// Only the subcommands that `arguments` name are described in full, which keeps the start quick.
void describe(CLI::App& parser, const CommandSpec& command, const Strings& arguments, Selection& selection) {
  for (const auto& option : command.options) add_option(parser, option);
  if (!has(flags_of(command), "--project"))
    parser.add_option("--project", selection.folder, "Work in this folder instead of the current one")->take_last();
  parser.require_subcommand(0, 1);
  parser.preparse_callback([&](std::size_t) { selection.command = &command; });
  for (const auto& each : command.subcommands) {
    CLI::App& added = *parser.add_subcommand(each.name, each.help);
    if (command.name.empty()) added.group("");
    // The group's --help shows its default's, which would hide the others.
    if (each.name == command.default_subcommand) added.footer(list_of_subcommands(command));
    if (has(arguments, each.name)) describe(added, each, arguments, selection);
  }
}

// The place of the first word that is not --project, one of a group's own `flags`, or the value of either.
Strings::iterator first_word(Strings& arguments, Strings::iterator from, Strings flags = {}) {
  flags.emplace_back("--project");
  while (from != arguments.end() && has(flags, from->substr(0, from->find('='))))
    from += !from->contains('=') && from + 1 != arguments.end() ? 2 : 1;
  return from;
}

// `help WORDS` becomes `WORDS --help`. Its own flags are left to the command `help`.
void rewrite_help_command(Strings& arguments) {
  const auto word = first_word(arguments, arguments.begin());
  if (word == arguments.end() || *word != "help") return;
  if (has(arguments, "--all") || has(arguments, "--help") || has(arguments, "-h")) return;
  arguments.erase(word);
  arguments.emplace_back("--help");
}

// Takes the mode's flag out of `arguments`, unless it has a value. Null if they name no mode.
const CommandSpec* chosen_mode(const std::vector<CommandSpec>& commands, Strings& arguments) {
  for (const auto& command : commands) {
    const auto is_flag = [&](const std::string& word) { return word.substr(0, word.find('=')) == command.name; };
    if (!command.name.starts_with('-') || std::ranges::none_of(arguments, is_flag)) continue;
    if (!has(flags_of(command), command.name)) std::erase(arguments, command.name);
    return &command;
  }
  const bool asks = has(arguments, "--help") || has(arguments, "-h") || has(arguments, "--version");
  return asks ? nullptr : &*std::ranges::find(commands, "", &CommandSpec::name);
}

// Follows the subcommands that `arguments` name, and puts in a default one where they name none.
Result<> resolve_subcommands(const CommandSpec& root, Strings& arguments) {
  std::string path = "korun";
  auto word = first_word(arguments, arguments.begin());
  for (const CommandSpec* command = &root; !command->subcommands.empty();
       word = first_word(arguments, word + 1, command->run ? Strings() : flags_of(*command))) {
    const bool is_named = word != arguments.end() && !word->starts_with('-');
    if (!is_named && command->default_subcommand.empty()) break;
    // --project may have come first, and belongs to any level.
    if (!is_named) word = arguments.insert(word, command->default_subcommand);
    const auto found = std::ranges::find(command->subcommands, *word, &CommandSpec::name);
    if (found == command->subcommands.end()) {
      Strings names;
      for (const auto& each : command->subcommands) names.push_back(each.name);
      if (command == &root && has(upstream_only, *word))
        return fail(Fault::bad_input,
                    "korun has no '{}'. docs/migrating.md lists what koru and planfile have and it lacks.", *word);
      if (command == &root && word->contains(' '))
        return fail(Fault::bad_input, "there is no command '{}'. To give the agent a task, write `korun -- TASK`.",
                    *word);
      const auto meant = closest(*word, names);
      return fail(
          Fault::bad_input, "there is no command '{}'. {}", *word,
          meant ? fmt::format("Did you mean '{} {}'?", path, *meant) : fmt::format("`{} --help` lists them.", path));
    }
    command = &*found;
    path.append(" ").append(command->name);
  }
  return {};
}

std::string flag_hint(const std::vector<CommandSpec>& commands, const CommandSpec& command, const Strings& extras) {
  Strings known = flags_of(command);
  for (const auto& each : commands) {
    if (command.name.empty() && each.name.starts_with('-')) known.push_back(each.name);
  }
  for (const auto& word : extras) {
    const auto meant = word.starts_with("--") ? closest(word.substr(0, word.find('=')), known) : std::nullopt;
    if (meant) return fmt::format("Did you mean {}?", *meant);
  }
  return "Add --help to see what the command takes.";
}

}  // namespace

Strings flags_of(const CommandSpec& command) {
  Strings flags;
  for (const auto& option : command.options) {
    for (auto name : split(option.names, ',')) {
      if (name.starts_with('!')) name.remove_prefix(1);
      if (name.starts_with('-')) flags.emplace_back(name);
    }
  }
  return flags;
}

Result<int> dispatch(const std::vector<CommandSpec>& commands, Strings arguments, const std::stop_token& stop) {
  rewrite_help_command(arguments);
  const auto first = first_word(arguments, arguments.begin());
  const CommandSpec* mode =
      first != arguments.end() && !first->starts_with('-') ? nullptr : chosen_mode(commands, arguments);
  CommandSpec all{.help = help_overview(commands)};
  for (const auto& command : commands) {
    if (mode == nullptr && !command.name.empty() && !command.name.starts_with('-')) all.subcommands.push_back(command);
  }
  const CommandSpec& root = mode != nullptr ? *mode : all;
  TRY(resolve_subcommands(root, arguments));
  CLI::App parser(root.help, root.name.empty() ? "korun" : "korun " + root.name);
  parser.set_version_flag("--version", fmt::format("korun {}", config::korun_version()));
  Selection selection{.command = &root};
  describe(parser, root, arguments, selection);
  Strings flags;
  for (const auto& word : arguments) {
    if (word.starts_with('-')) flags.push_back(word.substr(0, word.find('=')));
  }
  try {
    std::ranges::reverse(arguments);
    parser.parse(arguments);
  } catch (const CLI::Success& request) {
    return parser.exit(request);
  } catch (const CLI::ParseError& error) {
    return fail(Fault::bad_input, "{}. {}", error.what(),
                flag_hint(commands, *selection.command, parser.remaining(true)));
  }
  if (!selection.command->run) {
    fmt::print("{}", parser.help());
    return 0;
  }
  if (!is_folder(selection.folder)) return fail(Fault::bad_input, "--project {} is not a folder", selection.folder);
  return selection.command->run({real_path(selection.folder), stop, flags});
}

}  // namespace korun::cli
