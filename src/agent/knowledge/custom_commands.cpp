#include "agent/knowledge/custom_commands.hpp"

namespace korun::knowledge {
namespace {

constexpr std::size_t longest_command_prompt = std::size_t{1} << 20U;

const Pattern& placeholder_pattern() {
  static const Pattern placeholder(R"(\{\{ *([A-Za-z_][\w-]*) *\}\}|\$ARGUMENTS\b)");
  return placeholder;
}

bool takes_all(std::string_view name) { return name.empty() || name == "arg" || name == "args"; }

Strings named_placeholders(const CustomCommand& command) {
  Strings names;
  for (const auto& found : placeholder_pattern().find_all(command.body)) {
    if (!takes_all(found[1]) && !has(names, found[1])) names.emplace_back(found[1]);
  }
  return names;
}

// Takes the filled names out of `open`, and their words out of `rest`. An apostrophe in prose is no quote.
std::map<std::string, std::string> fill_placeholders(Strings& open, std::string_view& rest) {
  static const Pattern label(R"(^([\w-]+)=)");
  static const Pattern word(R"re(^(?:"([^"]*)"|'([^']*)'|(\S*))(?:\s+|$))re");
  std::map<std::string, std::string> values;
  while (!open.empty() && !rest.empty()) {
    const auto labelled = label.find(rest);
    const bool is_named = labelled && has(open, (*labelled)[1]);
    const std::string name = is_named ? std::string((*labelled)[1]) : open.front();
    if (is_named) rest.remove_prefix(name.size() + 1);
    std::erase(open, name);
    const auto found = *word.find(rest);
    const bool takes_rest = open.empty() && found[0].size() < rest.size();
    values[name] = takes_rest ? std::string(rest) : fmt::format("{}{}{}", found[1], found[2], found[3]);
    rest.remove_prefix(takes_rest ? rest.size() : found[0].size());
  }
  return values;
}

}  // namespace

std::string usage_of(const CustomCommand& command) {
  std::string usage = join(named_placeholders(command), " ");
  for (char& letter : usage) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return usage;
}

Result<std::string> expand_command(const CustomCommand& command, std::string_view arguments) {
  Strings open = named_placeholders(command);
  std::string_view rest = trim(arguments);
  const auto values = fill_placeholders(open, rest);
  if (!open.empty()) {
    return fail(Fault::bad_input, "/{0} needs a value for {1}: /{0} {2}", command.name, join(open, " and "),
                usage_of(command));
  }
  std::string prompt;
  std::size_t copied = 0;
  for (const auto& found : placeholder_pattern().find_all(command.body)) {
    if (takes_all(found[1])) rest = {};
    const auto at = static_cast<std::size_t>(found[0].data() - command.body.data());
    prompt.append(command.body, copied, at - copied);
    prompt.append(takes_all(found[1]) ? trim(arguments) : values.at(std::string(found[1])));
    copied = at + found[0].size();
    if (prompt.size() > longest_command_prompt)
      return fail(Fault::bad_input, "the prompt of /{} would be longer than the limit of 1 MiB", command.name);
  }
  prompt.append(command.body, copied);
  return rest.empty() ? prompt : fmt::format("{}\n\n{}", prompt, rest);
}

Result<std::string> expand_task(const std::vector<CustomCommand>& commands, const std::string& task) {
  if (!task.starts_with('/')) return task;
  const std::string name = task.substr(1, task.find_first_of(" \t\r\n") - 1);
  if (const auto* command = entry_named(commands, name))
    return expand_command(*command, std::string_view(task).substr(name.size() + 1));
  if (const auto meant = closest(name, entry_names(commands)))
    return fail(Fault::bad_input, "there is no command /{}. Did you mean /{}?", printable(name), *meant);
  return task;
}

}  // namespace korun::knowledge
