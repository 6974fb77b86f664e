#include "agent/tools/permissions.hpp"

#include "agent/tools/rules.hpp"

namespace korun::tools {
namespace {

Result<> check_read_only_mode(config::Mode mode, const ToolAction& action, const ShellReading& reading,
                              const Path& project) {
  const auto writes_in_project = [&](const SimpleCommand& command) {
    return std::ranges::any_of(command.written, [&](const auto& file) {
      return !file.starts_with("/tmp/") || is_inside(Path(file).lexically_normal(), project);
    });
  };
  const bool sandbox_holds_it = action.kind == ToolAction::Kind::command;
  if (action.harmless || action.kind == ToolAction::Kind::read ||
      (sandbox_holds_it && std::ranges::none_of(reading.commands, writes_in_project)))
    return {};
  return fail(Fault::bad_input, "Nothing can be changed in {} mode. Say in your reply what should be changed.",
              mode == config::Mode::plan ? "plan" : "chat");
}

// What an answer of "always" covers.
std::string grant_for(const std::string& tool, const ToolAction& action) {
  if (action.kind == ToolAction::Kind::fetch) return Url::parse(action.subject).value_or(Url()).origin();
  return tool + " " + action.script;
}

}  // namespace

Result<std::optional<Permissions::Doubt>> Permissions::decide(const std::string& tool, const ToolAction& action) const {
  const config::ToolSettings& settings = tool_context_.settings;
  ShellReading reading;
  if (!action.script.empty()) {
    if (const auto allowed = tool_context_.policy.check_command(action.script, tool_context_.folder); !allowed)
      return fail(Fault::bad_input, "That is forbidden: {}. Do the task without it.", allowed.error().message);
    reading = read_shell(action.script);
  }
  for (const auto& rule : settings.deny) {
    if (rule_denies(rule, tool, action, reading))
      return fail(Fault::bad_input, "That is forbidden by the deny rule {}. Do the task without it.", rule.written);
  }
  if (mode_ != config::Mode::edit) TRY(check_read_only_mode(mode_, action, reading, tool_context_.shown_folder));
  if (action.kind == ToolAction::Kind::read || action.approved) return std::nullopt;
  if (rules_allow(settings.allow, tool, action, reading)) return std::nullopt;
  if (!reading.complete) return Doubt{"what it would run cannot be told from its text"};
  if (action.kind == ToolAction::Kind::edit) return Doubt{"it changes the project", true};
  if (action.kind == ToolAction::Kind::outside) return Doubt{"it runs outside the sandbox"};
  if (action.kind != ToolAction::Kind::command) return Doubt{"it uses the network"};
  if (mode_ != config::Mode::edit && !settings.sandboxed)
    return Doubt{"with the sandbox off, nothing keeps it from writing"};
  return Doubt{"it runs a command", true};
}

Result<> Permissions::ask(const std::string& tool, const ToolAction& action, const std::string& reason) {
  const std::scoped_lock lock(asking_);
  const std::string grant = grant_for(tool, action);
  if (granted_.contains(grant)) return {};
  const bool runs = action.kind == ToolAction::Kind::command || action.kind == ToolAction::Kind::install;
  const PermissionAnswer answer =
      tool_context_.ask({tool, runs ? action.script : action.subject, action.diff ? action.diff() : "", reason});
  if (answer.kind == PermissionAnswer::Kind::always) granted_.insert(grant);
  if (answer.kind == PermissionAnswer::Kind::amend)
    return fail(Fault::bad_input, "That was not done. The user says: {}", answer.text);
  if (answer.kind == PermissionAnswer::Kind::deny)
    return fail(Fault::bad_input, "The user refused that. Do not try it again.");
  return {};
}

Result<> Permissions::require(const std::string& tool, const ToolAction& action) {
  const auto doubt = TRY(decide(tool, action));
  if (!doubt) return {};
  if (tool_context_.ask) return ask(tool, action, doubt->reason);
  if (doubt->passes_unattended) return {};
  return fail(Fault::bad_input, "That needs the user's permission, as {}, and nobody is here to ask. {}", doubt->reason,
              tool == "bash" ? "Write it as plain commands: close every quote, and name each program."
                             : "No rule in permissions.allow covers it, so do the task without it.");
}

bool Permissions::bars(const std::string& tool) const {
  return std::ranges::any_of(tool_context_.settings.deny,
                             [&](const auto& rule) { return rule.pattern.empty() && config::names_tool(rule, tool); });
}

bool Permissions::allows_private(const Url& url) const {
  return std::ranges::any_of(tool_context_.settings.allow, [&](const config::PermissionRule& rule) {
    std::string_view host = host_pattern(rule.pattern);
    if (host.ends_with(":*")) host.remove_suffix(2);
    return config::names_tool(rule, "web_fetch") && !host.empty() && !host.contains('*') &&
           url_matches(rule.pattern, url);
  });
}

}  // namespace korun::tools
