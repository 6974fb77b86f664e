#include "config/hook_settings.hpp"

#include "config/tool_settings.hpp"

namespace korun::config {
namespace {

constexpr std::size_t most_hooks = 32;

// Plain names among the alternatives may be spelled as other agents spell them.
Result<Pattern> tools_pattern(const std::string& written) {
  static const Pattern plain(R"(^[\w-]+$)");
  if (trim(written).empty() || trim(written) == "*") return Pattern("");
  Strings alternatives;
  for (const auto each : split(written, '|'))
    alternatives.push_back(plain.found_in(trim(each)) ? usual_tool_name(each) : std::string(trim(each)));
  TRY(Pattern::compile(written));
  return Pattern::compile("(?i)^(?:" + join(alternatives, "|") + ")$");
}

Result<Hook> read_hook(const std::string& name, const Json& section) {
  const auto when = HookSection::when.given_in(section);
  Hook hook{.name = printable(name),
            .run = HookSection::run.in(section),
            .timeout = std::min<Duration>(HookSection::timeout.in(section), std::chrono::hours(24))};
  if (!when || trim(hook.run).empty())
    return fail(Fault::bad_input, "hooks.{} needs `run`, and `when`: before_tool, after_tool or stop", hook.name);
  hook.point = *when;
  if (hook.point == HookPoint::stop && HookSection::tools.given_in(section))
    return fail(Fault::bad_input, "hooks.{}: `tools` does not go with `when: stop`", hook.name);
  const auto tools = tools_pattern(HookSection::tools.in(section));
  if (!tools) return fail(Fault::bad_input, "hooks.{}.tools: {}", hook.name, printable(tools.error().message));
  hook.tools = *tools;
  return hook;
}

// Null if korun cannot run it as Koder would.
Json translated_hook(const std::string& when, const Json& group, const Json& hook) {
  const auto is_known = [](const auto& item) { return has(Strings{"type", "command", "timeout"}, item.key()); };
  const auto items = hook.items();
  if (text_at(hook, "command").empty() || !std::all_of(items.begin(), items.end(), is_known)) return nullptr;
  if (hook.contains("type") && text_at(hook, "type") != "command") return nullptr;
  Json ours{{"when", when}, {"run", text_at(hook, "command")}};
  if (when != "stop") ours["tools"] = text_at(group, "matcher");
  if (number_at(hook, "timeout") > 0) ours["timeout"] = number_at(hook, "timeout");
  return ours;
}

}  // namespace

Result<std::vector<Hook>> read_hooks(const Json& merged) {
  std::vector<Hook> hooks;
  for (const auto& [name, section] : field(merged, "hooks").items()) {
    if (!HookSection::disabled.in(section)) hooks.push_back(TRY(read_hook(name, section)));
    if (hooks.size() > most_hooks) return fail(Fault::bad_input, "there can be at most {} hooks", most_hooks);
  }
  return hooks;
}

Result<Json> read_koders_hooks(const Path& file, Strings& unused) {
  Json layer = Json::object();
  const auto text = TRY(read_file_if_present(file, std::size_t{256} << 10U));
  if (!text) return layer;
  const auto settings = parse_json(without_bom(*text), file.string());
  if (!settings) return fail(Fault::bad_input, "{}", settings.error().message);
  if (field(*settings, "disableAllHooks") == true) return layer;
  for (const auto& [key, value] : settings->items()) {
    if (key != "hooks" && key != "disableAllHooks") unused.push_back(key);
  }
  const Json points{{"PreToolUse", "before_tool"}, {"PostToolUse", "after_tool"}, {"Stop", "stop"}};
  for (const auto& [event, groups] : field(*settings, "hooks").items()) {
    int number = 0;
    for (const auto& group : groups) {
      for (const auto& hook : field(group, "hooks")) {
        const std::string name = fmt::format("{}#{}", event, ++number);
        Json ours = points.contains(event) ? translated_hook(text_at(points, event), group, hook) : Json();
        if (ours.is_null()) unused.push_back("hooks." + name);
        if (!ours.is_null()) layer["hooks"][fmt::format("{}:{}", file.stem().string(), name)] = std::move(ours);
      }
    }
  }
  return layer;
}

}  // namespace korun::config
