#include "agent/tools/toolbox.hpp"

#include <atomic>
#include <thread>

#include "agent/tools/arguments.hpp"
#include "agent/tools/hooks.hpp"
#include "agent/tools/rules.hpp"
#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

std::unexpected<Error> fail_unknown_tool(const ToolList& tools, const std::string& name) {
  Strings names;
  for (const auto& tool : tools) names.push_back(tool.spec.name);
  if (const auto meant = closest(name, names)) return fail("There is no tool '{}'. Did you mean {}?", name, *meant);
  names.resize(Toolbox::offered().size());
  return fail("There is no tool '{}'. The tools are: {}.", shorten(name, 100), join(names, ", "));
}

Result<std::string> look_through_cache(const ToolUse& use) {
  // With the real path in the key, a link that leads somewhere new finds nothing kept.
  const Path path = TRY(use.files.locate(use.text(use.tool.spec.name == "find_files" ? "root" : "path")));
  TRY(use.require({.subject = path, .paths = {path.native() + (use.files.is_folder(path) ? "/" : "")}}));
  const std::string key = use.tool.spec.name + dump_json({path.native(), with_sorted_keys(use.arguments)});
  if (auto kept = use.kit.cache.find(key)) return *std::move(kept);
  const Time started = now();
  ResultSources sources;
  const ReachableFiles files = use.files.recording(sources);
  std::string text = TRY(use.tool.run({use.tool, use.kit, files, use.context, use.caller, use.arguments}));
  if (use.context.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  use.kit.cache.keep(key, text, std::move(sources), started);
  return text;
}

ToolOutcome::Kind outcome_of_nature(Tool::Nature nature) {
  if (nature == Tool::Nature::edits) return ToolOutcome::Kind::edited;
  if (nature == Tool::Nature::runs) return ToolOutcome::Kind::ran;
  return nature == Tool::Nature::asks ? ToolOutcome::Kind::asked : ToolOutcome::Kind::answered;
}

Result<ToolOutcome> use_tool(const ToolUse& use) {
  const Tool& tool = use.tool;
  const std::size_t edits_before = use.kit.edits;
  ToolOutcome outcome{outcome_of_nature(tool.nature)};
  outcome.text = TRY(tool.nature == Tool::Nature::looks ? look_through_cache(use) : tool.run(use));
  if (tool.nature == Tool::Nature::edits) ++use.kit.edits;
  if (use.kit.edits != edits_before) outcome.kind = ToolOutcome::Kind::edited;
  if (has(Strings{"read_file", "edit_file", "write_file"}, tool.spec.name))
    outcome.file = use.files.locate(use.text("path")).value_or("");
  // An MCP server gets every argument, and judges for itself.
  if (!use.unknown.empty() && tool.nature != Tool::Nature::asks && !tool.spec.name.starts_with("mcp_"))
    outcome.text += fmt::format("\n[ignored, as {} has no such argument: {}]", tool.spec.name, join(use.unknown, ", "));
  return outcome;
}

// A model that was shown the mask takes it for the file's text, and would write it in place of the secret.
Result<> refuse_written_mask(const ToolUse& use) {
  if (use.tool.nature != Tool::Nature::edits && use.tool.nature != Tool::Nature::runs) return {};
  const std::size_t masks = count_masks(dump_json(use.arguments));
  if (masks == 0 || !Secrets::any_was_masked()) return {};
  // The masks that a file really has may stay in it.
  const auto path = use.files.locate(text_at(use.arguments, "path"));
  const std::string file = path ? use.files.read(*path).value_or("") : "";
  const std::string replaced = use.arguments.contains("old_str") ? use.text("old_str") : file;
  const std::size_t named = count_masks(text_at(use.arguments, "old_str"));
  if (masks - named <= count_masks(replaced) && named <= count_masks(file)) return {};
  return fail("{} stands for a secret, and is not what the file holds. Use edit_file on the text before or after it.",
              secret_mask);
}

Result<ToolOutcome> try_call(ToolKit& kit, const llm::ToolCall& call, ToolCaller& caller, const Context& context) {
  if (context.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  const Tool* tool = find_tool(kit.tools, call.name);
  if (tool == nullptr) return fail_unknown_tool(kit.tools, call.name);
  if (!tool->serves(caller) || !caller.may_use(tool->spec.name))
    return fail("You cannot use {} here. Do the task without it.", tool->spec.name);
  CheckedArguments checked = TRY(check_arguments(tool->spec, call.arguments));
  const ToolUse use{*tool, kit, kit.files, context, caller, std::move(checked.values), std::move(checked.unknown)};
  TRY(refuse_written_mask(use));
  for (const char* name : {"path", "command"})
    kit.tool_context.secrets.read_files_named_in(text_at(use.arguments, name));
  if (const std::string objection = TRY(objection_before(use)); !objection.empty())
    return fail("That was not done. {}", objection);
  ToolOutcome outcome = TRY(use_tool(use));
  // It goes first, as a command's own verdict is its last line.
  if (const std::string objection = TRY(objection_after(use, outcome.text)); !objection.empty())
    outcome.text.insert(0, objection + "\n");
  return outcome;
}

// Every call, of every tool, comes through here.
ToolOutcome run_call(ToolKit& kit, const llm::ToolCall& call, ToolCaller& caller, const Context& context) {
  auto outcome = try_call(kit, call, caller, context);
  if (!outcome) outcome = ToolOutcome{ToolOutcome::Kind::refused, "Error: " + outcome.error().message};
  kit.tool_context.secrets.read_files_named_in(outcome->text);
  outcome->text = head_and_tail(kit.tool_context.secrets.mask(std::move(outcome->text)), tool_result_limit);
  return *std::move(outcome);
}

// While it lasts, the tools of a read-only caller are held to chat mode. The others' background jobs go on.
class CallersMode {
 public:
  CallersMode(Permissions& permissions, const ToolCaller& caller)
      : permissions_(permissions), before_(permissions.mode()) {
    if (caller.read_only && before_ == config::Mode::edit) permissions_.set_mode(config::Mode::chat);
  }
  CallersMode(const CallersMode&) = delete;
  ~CallersMode() { permissions_.set_mode(before_); }

 private:
  Permissions& permissions_;
  config::Mode before_;
};

bool changes_nothing(const ToolList& tools, const llm::ToolCall& call) {
  const Tool* tool = find_tool(tools, call.name);
  return tool != nullptr && (tool->nature == Tool::Nature::looks || tool->nature == Tool::Nature::reads);
}

Result<> check_rules_name_tools(const ToolKit& kit, const Context& context) {
  const config::ToolSettings& settings = kit.tool_context.settings;
  for (const auto* rules : {&settings.allow, &settings.deny}) {
    for (const auto& rule : *rules) {
      const auto named = [&](const Tool& tool) { return config::names_tool(rule, tool.spec.name); };
      if (std::ranges::any_of(kit.tools, named) || std::ranges::any_of(toolchain_tools(nullptr), named)) continue;
      const std::string fault = fmt::format("the permission rule {} names no tool", rule.written);
      // A server's tools are missing whenever it is down.
      if (rules == &settings.deny && !rule.tool.starts_with("mcp_"))
        return fail(Fault::bad_input, "{}, so it would deny nothing. Correct it or remove it.", fault);
      context.notice(fault);
    }
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Toolbox>> Toolbox::open(ToolContext tool_context, const Context& context) {
  ReachableFiles files = TRY(ReachableFiles::open(tool_context));
  auto kit = std::make_unique<ToolKit>(std::move(tool_context), std::move(files));
  kit->tools = builtin_tools();
  append(kit->tools, toolchain_tools(&kit->tool_context));
  append(kit->tools, TRY(mcp_tools(kit->tool_context, context)));
  TRY(check_rules_name_tools(*kit, context));
  return std::make_unique<Toolbox>(std::move(kit));
}

Toolbox::Toolbox(std::unique_ptr<ToolKit> kit) : kit_(std::move(kit)) {}
Toolbox::~Toolbox() = default;

std::vector<llm::ToolSpec> Toolbox::offered() {
  std::vector<llm::ToolSpec> specs;
  for (const Tool& tool : builtin_tools()) {
    specs.push_back(tool.spec);
    if (tool.spec.name == "more_tools") break;
  }
  return specs;
}

std::vector<llm::ToolSpec> Toolbox::callable() const {
  std::vector<llm::ToolSpec> specs;
  specs.reserve(kit_->tools.size());
  for (const Tool& tool : kit_->tools) specs.push_back(tool.spec);
  return specs;
}

void Toolbox::set_mode(config::Mode mode) {
  if (kit_->permissions.mode() == config::Mode::edit && mode != config::Mode::edit) kit_->jobs.stop_all();
  kit_->permissions.set_mode(mode);
}

Result<std::string> Toolbox::objection_to_stopping(const ToolCaller& caller, const std::string& last_words,
                                                   bool objected_before, const Context& context) {
  return objection_at_stop(*kit_, caller, {{"last_message", last_words}, {"stop_hook_active", objected_before}},
                           context);
}

Result<std::vector<ToolOutcome>> Toolbox::run(const std::vector<llm::ToolCall>& calls, const Context& context) {
  ToolCaller caller;
  return run(calls, caller, context);
}

Result<std::vector<ToolOutcome>> Toolbox::run(const std::vector<llm::ToolCall>& calls, ToolCaller& caller,
                                              const Context& context) {
  const CallersMode mode(kit_->permissions, caller);
  std::vector<llm::ToolCall> inner;
  std::ranges::transform(calls, std::back_inserter(inner), unwrapped);
  std::vector<ToolOutcome> outcomes(
      calls.size(), {ToolOutcome::Kind::refused, "Error: Not run, as you asked the user a question before it."});
  // Each call that may change something runs alone, and in its place.
  for (std::size_t start = 0, end = 0; start < inner.size(); start = end) {
    while (end < inner.size() && changes_nothing(kit_->tools, inner[end])) ++end;
    end = std::max(end, start + 1);
    std::atomic<std::size_t> next = start;
    const auto take_turns = [&] {
      for (std::size_t at = next++; at < end; at = next++) {
        // From the thread that runs the call, so that a face can tell whose edits and questions follow.
        context.emit(events::Progress{kit_->tool_context.secrets.mask(describe_call(inner[at])), at});
        outcomes[at] = run_call(*kit_, inner[at], caller, context);
      }
    };
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min(kit_->tool_context.settings.max_workers, end - start))
      helpers.emplace_back(take_turns);
    take_turns();
    helpers.clear();
    if (context.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
    if (outcomes[start].kind == ToolOutcome::Kind::asked) break;
  }
  return outcomes;
}

}  // namespace korun::tools
