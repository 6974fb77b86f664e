#include "faces/cli/reference.hpp"

#include "compat/operation_list.hpp"
#include "config/version.hpp"
#include "faces/cli/operation_reference.hpp"
#include "faces/cli/reference_entry.hpp"
#include "faces/cli/settings_reference.hpp"
#include "faces/cli/terminal.hpp"
#include "util/core/pattern.hpp"

namespace korun::cli {
namespace {

std::string usage_of(const Option& option) {
  const std::string names = replace_all(replace_all(option.names, "!", ""), ",", ", ");
  const bool is_number = option.is_integer() || std::holds_alternative<double*>(option.value);
  if (!names.starts_with('-')) return "<" + names + ">";
  return std::holds_alternative<bool*>(option.value) ? names : names + (is_number ? " N" : " TEXT");
}

void add_command_entries(const CommandSpec& command, const std::string& above, std::vector<ReferenceEntry>& entries) {
  ReferenceEntry entry{std::string(trim(above + " " + command.name)), command.help + "."};
  for (const auto& option : command.options) {
    if (option.help.empty()) continue;
    entry.terms.emplace_back(usage_of(option),
                             option.help + (option.required ? ". Required" : "") +
                                 (option.choices.empty() ? "" : ". One of: " + join(option.choices, ", ")));
  }
  const auto twin = std::ranges::find(entries, entry.terms, &ReferenceEntry::terms);
  if (entry.terms.size() > 2 && twin != entries.end()) {
    entry.text += fmt::format(" It takes what `{}` does.", twin->title);
    entry.terms.clear();
  }
  const std::string title = entry.title;
  if (command.run) entries.push_back(std::move(entry));
  for (const auto& each : command.subcommands) add_command_entries(each, title, entries);
}

std::string as_markdown(const std::string& heading, const std::string& lead,
                        const std::vector<ReferenceEntry>& entries) {
  const auto cell = [](const std::string& text) { return replace_all(replace_all(text, "|", "\\|"), "<", "\\<"); };
  std::string text = fmt::format("\n## {}\n\n{}\n", heading, lead);
  for (const auto& [title, about, terms] : entries) {
    text += fmt::format("\n### `{}`\n{}{}", title, about.empty() ? "" : "\n" + about + "\n",
                        terms.empty() ? "" : "\n| | |\n|---|---|\n");
    for (const auto& [term, meaning] : terms) text += fmt::format("| `{}` | {} |\n", term, cell(meaning));
  }
  return text;
}

std::string as_roff(const std::string& heading, const std::string& lead, const std::vector<ReferenceEntry>& entries) {
  static const Pattern code("`([^`]*)`");
  const auto line = [](const std::string& text) {
    return "\\&" + code.replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), R"(\\fB\1\\fR)") + "\n";
  };
  std::string text = fmt::format(".SH {}\n{}", heading, line(lead));
  for (const auto& [title, about, terms] : entries) {
    text += ".SS " + line(title) + (about.empty() ? "" : line(about));
    for (const auto& [term, meaning] : terms) text += ".TP\n" + line("`" + term + "`") + line(meaning);
  }
  return text;
}

}  // namespace

CommandSpec reference_command(std::vector<CommandSpec> (*all_commands)()) {
  const auto format = std::make_shared<std::string>();
  const auto run = [format, all_commands](const Invocation&) -> Result<int> {
    if (*format == "json") {
      write_json(operations_json(compat::all_operations()));
      return 0;
    }
    std::vector<ReferenceEntry> commands;
    for (const auto& each : all_commands()) add_command_entries(each, "korun", commands);
    const bool for_man = *format == "man";
    const auto section = for_man ? as_roff : as_markdown;
    write_out(for_man ? fmt::format(".TH KORUN 1 \"\" \"korun {}\"\n.SH NAME\nkorun \\- work through a repository's "
                                    "tickets, and accept only what is verified\n.SH SYNOPSIS\n.B korun\n[command] "
                                    "[options]\n",
                                    config::korun_version())
                      : "# Reference\n\n`korun reference` prints this page.\n");
    write_out(section(for_man ? "COMMANDS" : "Commands",
                      "Each also takes `--help` and `--project FOLDER`. The exit code is 0, 1 for a failure, 2 for bad "
                      "input, or 130 after Ctrl-C.",
                      commands));
    write_out(
        section(for_man ? "OPERATIONS" : "Operations",
                "What a program can call: the routes of `korun serve`, the tools of `korun mcp-serve` and the "
                "integrations of `korun api invoke`. `korun reference --format json` gives each parameter's type, "
                "meaning and default.",
                operation_entries(compat::all_operations())));
    write_out(section(for_man ? "SETTINGS" : "Settings", settings_introduction(), setting_entries()));
    return 0;
  };
  return {"reference",
          "Print every command, operation and setting",
          {{"--format",
            format.get(),
            "How to print them; json has only the operations (default: markdown)",
            {"markdown", "man", "json"}}},
          run};
}

}  // namespace korun::cli
