#include "faces/cli/completion.hpp"

#include "faces/cli/parser.hpp"
#include "faces/cli/terminal.hpp"
#include "tickets/store/store.hpp"

namespace korun::cli {
namespace {

const std::map<std::string, std::string_view> completion_scripts = {{"bash", R"sh(_korun() {
  mapfile -t COMPREPLY < <(korun --complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _korun korun koru planfile
)sh"},
                                                                    {"zsh", R"sh(_korun() {
  local -a found=(${(f)"$(korun --complete "${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _korun korun koru planfile
)sh"},
                                                                    {"fish", R"sh(for name in korun koru planfile
  complete -c $name -a '(korun --complete (commandline -opc)[2..] (commandline -ct | string collect -a))'
end
)sh"}};

// An id is offered only if a shell would take it as it stands.
Strings plain_ticket_ids() {
  const auto project = tickets::find_project(real_path("."));
  Strings ids;
  for (const auto& ticket : project
                                ? tickets::Store(*project, {}).dry().list({}).value_or(std::vector<tickets::Ticket>())
                                : std::vector<tickets::Ticket>()) {
    if (shell_quote(ticket.id) == ticket.id) ids.push_back(ticket.id);
  }
  return ids;
}

Strings offers_after(const std::vector<CommandSpec>& commands, const Strings& before, bool wants_flag) {
  const CommandSpec* command = nullptr;
  const std::vector<CommandSpec>* level = &commands;
  for (const auto& word : before) {
    const auto found = std::ranges::find(*level, word, &CommandSpec::name);
    if (found != level->end()) std::tie(command, level) = std::pair(&*found, &found->subcommands);
  }
  Strings offers;
  for (const auto& each : *level) offers.push_back(each.name);
  if (command == nullptr) return offers;
  if (const auto usual = std::ranges::find(*level, command->default_subcommand, &CommandSpec::name);
      usual != level->end())
    command = &*usual;
  for (const auto& option : command->options) {
    const bool awaits_value =
        !std::holds_alternative<bool*>(option.value) && has(split(option.names, ','), before.back());
    if (awaits_value) return option.names == "--ticket" ? plain_ticket_ids() : option.choices;
    if (wants_flag || option.names.starts_with('-') || option.names.starts_with('!')) continue;
    append(offers, option.names == "id" || option.names == "ids" ? plain_ticket_ids() : option.choices);
  }
  if (!wants_flag) return offers;
  append(offers, flags_of(*command));
  append(offers, {"--help", "--project"});
  return offers;
}

}  // namespace

CommandSpec completion_command() {
  const auto shell = std::make_shared<std::string>();
  const auto run = [shell](const Invocation&) -> Result<int> {
    write_out(completion_scripts.at(*shell));
    return 0;
  };
  return {"completion",
          "Print the script that completes korun's commands in a shell",
          {{"shell", shell.get(), "The shell", {"bash", "zsh", "fish"}, true}},
          run};
}

void write_completions(const std::vector<CommandSpec>& commands, Strings words) {
  const std::string start = words.empty() ? "" : words.back();
  if (!words.empty()) words.pop_back();
  for (const auto& offer : offers_after(commands, words, start.starts_with('-'))) {
    if (!offer.empty() && offer.starts_with(start)) write_out(offer + "\n");
  }
}

}  // namespace korun::cli
