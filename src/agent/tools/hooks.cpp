#include "agent/tools/hooks.hpp"

#include "agent/knowledge/knowledge.hpp"

namespace korun::tools {
namespace {

constexpr int objecting_exit_code = 2;
constexpr std::size_t longest_objection = 4000;

// Standard error is mixed in, so the JSON may be one line among others.
std::optional<std::string> objection_in(const Exit& exit) {
  auto candidates = split_lines(exit.out);
  candidates.emplace_back(exit.out);
  for (const auto text : candidates) {
    const Json answer = trim(text).starts_with('{') ? parse_json(text, "").value_or(Json()) : Json();
    if (text_at(answer, "decision") == "block") return text_at(answer, "reason");
  }
  if (exit.code == objecting_exit_code && !exit.timed_out) return exit.out + exit.err;
  return std::nullopt;
}

Result<std::string> run_hook(const config::Hook& hook, const ToolKit& kit, Json facts, const Context& context) {
  // Koder's names, which scripts that were written for it expect.
  constexpr std::array events{"PreToolUse", "PostToolUse", "Stop"};
  facts["event"] = events.at(static_cast<std::size_t>(hook.point));
  kit.tool_context.secrets.mask_strings_in(facts);
  const ShellCall call{.script = "export KORUN_PROJECT_DIR=$PWD KODER_PROJECT_DIR=$PWD; " + hook.run,
                       .timeout = hook.timeout,
                       .read_only = kit.permissions.mode() != config::Mode::edit,
                       .input = dump_json(facts) + "\n"};
  const Exit exit = TRY(kit.tool_context.shell(call, context));
  if (const auto objection = objection_in(exit)) {
    const std::string reason = head_and_tail(trim(printable(*objection)), longest_objection);
    return fmt::format("The hook {} {}", hook.name, reason.empty() ? "objects." : "says: " + reason);
  }
  if (!exit.succeeded()) {
    const std::string ending =
        exit.timed_out ? "took longer than " + format_duration(hook.timeout) : fmt::format("exited with {}", exit.code);
    const std::string words = shorten(first_line(printable(exit.out + exit.err)), 200);
    const bool is_guard = hook.point == config::HookPoint::before_tool;
    const std::string text = fmt::format("hook {} {}, which stops {}{}{}", hook.name, ending,
                                         is_guard ? "the call" : "nothing", words.empty() ? "" : ": ", words);
    context.notice("the " + text);
    if (is_guard) return "The " + text;
  }
  return "";
}

Result<std::string> run_hooks(config::HookPoint point, const ToolKit& kit, const ToolCaller& caller, const Json& facts,
                              const Context& context) {
  for (const config::Hook& hook : caller.knowledge->settings.hooks) {
    if (hook.point != point || !hook.tools.found_in(text_at(facts, "tool_name"))) continue;
    std::string objection = TRY(run_hook(hook, kit, facts, context));
    if (!objection.empty()) return objection;
  }
  return "";
}

bool has_hooks(const ToolCaller& caller) { return caller.knowledge && !caller.knowledge->settings.hooks.empty(); }

// A path is given as the tool will take it, so that no other spelling gets past a hook that looks at it.
Json facts_of_use(const ToolUse& use) {
  Json input = use.arguments;
  for (const char* name : {"path", "from", "to"}) {
    if (use.text(name).empty() || use.tool.spec.name.starts_with("mcp_")) continue;
    if (const auto real = use.files.locate(use.text(name))) input[name] = real->native();
  }
  return {{"tool_name", use.tool.spec.name}, {"tool_input", input}};
}

}  // namespace

Result<std::string> objection_before(const ToolUse& use) {
  if (!has_hooks(use.caller)) return "";
  return run_hooks(config::HookPoint::before_tool, use.kit, use.caller, facts_of_use(use), use.context);
}

Result<std::string> objection_after(const ToolUse& use, const std::string& result) {
  if (!has_hooks(use.caller)) return "";
  Json facts = facts_of_use(use);
  facts["result"] = result;
  return run_hooks(config::HookPoint::after_tool, use.kit, use.caller, facts, use.context);
}

Result<std::string> objection_at_stop(const ToolKit& kit, const ToolCaller& caller, const Json& facts,
                                      const Context& context) {
  return has_hooks(caller) ? run_hooks(config::HookPoint::stop, kit, caller, facts, context) : "";
}

}  // namespace korun::tools
