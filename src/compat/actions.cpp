#include "compat/actions.hpp"

#include "domain/control.hpp"
#include "util/core/words.hpp"
#include "util/formats/yaml.hpp"
#include "util/process/process.hpp"

namespace korun::compat {
namespace {

constexpr std::string_view action_table =
#include "compat/actions.yaml.inc"
    ;

Json describe_action(const Strings& words, const Json& row) {
  Strings positional;
  Json args = Json::object();
  for (const auto& word : std::span(words).subspan(2)) {
    const auto equals = word.starts_with("--") ? word.find('=') : std::string::npos;
    if (equals == std::string::npos) positional.push_back(word);
    if (equals != std::string::npos) args[word.substr(2, equals - 2)] = word.substr(equals + 1);
  }
  const bool window = row.contains("window");
  return {{"dsl", quote_words(words)},
          {"shell", "korun replay " + shell_quote(quote_words(words))},
          {"domain", words[0]},
          {"verb", words[1]},
          {"positional", positional},
          {"args", args},
          {"label", text_at(row, "label")},
          {"replayable", row.contains("run") || row.contains("own")},
          {"safe", !window},
          {"requires_active_window", window},
          {"validate_cmd", row.contains("validate") ? Json(quote_words(strings_at(row, "validate"))) : Json()}};
}

Result<Exit> run_action_command(const project::Caller& caller, const Json& action, const Json& row, const char* key) {
  if (action["replayable"] != true) {
    return Exit{.code = 1,
                .out = row.is_null() ? "there is no such action" : "it needs an IDE's window; do it there by hand"};
  }
  Json values = row.value("defaults", Json::object());
  values.update(action["args"]);
  values["0"] = action["positional"].empty() ? field(values, "ticket") : action["positional"][0];
  Command command{.argv = strings_at(row, key), .cwd = caller.folder, .timeout = std::chrono::hours(1)};
  if (command.argv.empty()) return Exit{.out = "it leaves nothing to check"};
  for (auto& word : command.argv) {
    if (!word.starts_with('{')) continue;
    const bool is_ticket = word == "{0}";
    word = text_at(values, word.substr(1, word.size() - 2));
    if (is_ticket && (word.empty() || word.starts_with('-'))) return Exit{.code = 2, .out = "it needs a ticket's id"};
  }
  // What that process changes, it journals itself.
  if (command.argv[0] == "korun") command.argv[0] = real_path("/proc/self/exe");
  return run_process(command, {caller.stop});
}

Exit list_interfaces() {
  Exit exit;
  for (const auto& each : control_interfaces())
    exit.out += fmt::format("{:<12} {:<28} {}\n", each.surface, each.id, each.transport);
  return exit;
}

}  // namespace

Result<Json> use_action(const project::Caller& caller, const std::string& text, ActionUse use) {
  const Strings words = TRY(split_words(text));
  if (words.size() < 2) return fail(Fault::bad_input, "an action has two words or more, as in 'ticket input PLF-001'");
  const Json table = TRY(parse_yaml(action_table, "the table of actions"));
  const Json& row = field(table, words[0] + " " + words[1]);
  Json action = describe_action(words, row);
  if (use == ActionUse::validate) {
    const Exit exit = TRY(run_action_command(caller, action, row, "validate"));
    action["validation"] = {{"passed", exit.succeeded()},
                            {"reason", shorten(trim(exit.out), 200)},
                            {"regression_point", exit.succeeded() ? Json() : Json(words[0] + "." + words[1])}};
  } else if (use == ActionUse::execute) {
    const Exit exit = row.contains("own") ? list_interfaces() : TRY(run_action_command(caller, action, row, "run"));
    action["execution"] = {{"ok", exit.succeeded()}, {"returncode", exit.code}, {"output", exit.out}};
  }
  return action;
}

}  // namespace korun::compat
