#include "faces/cli/operation_commands.hpp"

#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/cli/ticket_verb.hpp"
#include "ops/operation_request.hpp"
#include "util/formats/json_schema.hpp"

namespace korun::cli {
namespace {

// One command's arguments, from its options to its printed result.
class CommandRequest {
 public:
  CommandRequest(const ops::Operation& operation, const ops::Endpoint& command) : request_(operation, command) {}

  const std::string& format() const { return request_.format(); }

  std::vector<Option> options() {
    std::vector<Option> all;
    for (ops::Parameter parameter : request_.parameters()) {
      if (needs_conversion(parameter)) {
        parameter.member = &typed_[parameter.name];
        parameter.flags = replace_all(parameter.flags, "...", "");
      }
      all.push_back(option_for(parameter));
    }
    return all;
  }

  Result<ops::OperationResult> run(const project::Caller& caller) {
    for (const auto& parameter : request_.parameters()) {
      if (const Strings& words = typed_[parameter.name]; !words.empty()) TRY(convert(parameter, words));
    }
    return request_.run({caller, layout_of(stdout)});
  }

  int print(const ops::OperationResult& result) const {
    if (format() != "json") {
      write_out(result.text);
    } else if (result.json_text.empty()) {
      write_json(result.json);
    } else {
      write_out(result.json_text);
      if (!result.json_text.ends_with('\n')) write_out("\n");
    }
    return result.exit_code;
  }

 private:
  static bool needs_conversion(const ops::Parameter& parameter) {
    const auto fits = []<class T>(T*) { return std::is_constructible_v<Option::Value, T*>; };
    return parameter.flags.ends_with("...") || !std::visit(fits, parameter.member);
  }

  static Result<> convert(const ops::Parameter& parameter, const Strings& words) {
    const Json schema = ops::parameter_schema(parameter);
    const std::string type = text_at(schema, "type");
    if (type == "array") {
      ops::set_value(parameter, words);
    } else if (type == "string") {
      ops::set_value(parameter, parameter.flags.ends_with("...") ? join(words, " ") : words.back());
    } else if (!words.back().empty()) {
      const Json value = TRY(parse_json(words.back(), parameter.flags));
      const Strings wrong = schema_violations(schema, value, parameter.flags);
      if (!wrong.empty()) return fail(Fault::bad_input, "{}", wrong.front());
      ops::set_value(parameter, value);
    }
    return {};
  }

  ops::OperationRequest request_;
  std::map<std::string, Strings> typed_;  // by parameter, the words that the parser cannot store in its member
};

CommandSpec command_for(const ops::Operation& operation, const ops::Endpoint& endpoint, std::string name) {
  const auto request = std::make_shared<CommandRequest>(operation, endpoint);
  const std::string& help = ops::endpoint_help(operation, endpoint);
  if (endpoint.name.starts_with("ticket ")) {
    const auto body = [request](const project::Caller& caller) -> Result<int> {
      return request->print(TRY(request->run(caller)));
    };
    return ticket_verb(std::move(name), help, request->options(), body, &request->format());
  }
  const bool shows_events = operation.formats.empty() || endpoint.options.events_are_text;
  const auto run = [request, shows_events](const Invocation& invocation) -> Result<int> {
    // Output that a program may read has no events in it.
    Console console(invocation, shows_events && request->format() == "text" ? stdout : stderr);
    const ops::OperationResult result = TRY(request->run(console.caller()));
    console.finish();
    return request->print(result);
  };
  return {std::move(name), help, request->options(), run};
}

}  // namespace

Option option_for(const ops::Parameter& parameter) {
  Option option{parameter.flags, {}, ops::help_with_default(parameter), parameter.choices, parameter.required};
  std::visit(
      [&]<class T>(T* member) {
        if constexpr (std::is_constructible_v<Option::Value, T*>) option.value = member;
      },
      parameter.member);
  return option;
}

void add_operation_commands(std::vector<CommandSpec>& commands, const ops::Operations& operations) {
  // By group. They come before its other commands, except for a default one, which is its first.
  std::map<std::string, std::ptrdiff_t> added;
  for (const auto& [operation, endpoint] : ops::endpoints_on(ops::Face::cli, operations)) {
    std::vector<CommandSpec>* level = &commands;
    std::string name = endpoint->name;
    std::string path;
    for (std::size_t space = 0; (space = name.find(' ')) != std::string::npos; name.erase(0, space + 1)) {
      const std::string word = name.substr(0, space);
      auto group = std::ranges::find(*level, word, &CommandSpec::name);
      if (group == level->end())
        group = level->insert(group, {.name = word, .help = operation->help, .subject = endpoint->subject});
      level = &group->subcommands;
      path += word + " ";
      added.try_emplace(path, group->default_subcommand.empty() ? 0 : 1);
    }
    const auto command = level->insert(level->begin() + added[path]++, command_for(*operation, *endpoint, name));
    command->subject = endpoint->subject;
  }
}

}  // namespace korun::cli
