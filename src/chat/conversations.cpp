#include "chat/conversations.hpp"

#include "agent/tools/registry.hpp"
#include "config/agent_settings.hpp"
#include "config/state_folder.hpp"
#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"
#include "util/core/time.hpp"
#include "util/os/walk.hpp"

namespace korun::chat {
namespace {

void retell_record(const Json& record, SavedConversation& saved) {
  const auto tell = [&](events::Any data) { saved.events.push_back({std::move(data)}); };
  const std::string role = text_at(record, "role");
  const std::string text = text_at(record, "text");
  if (const auto mode = config::mode_named(text_at(record, "mode"))) {
    saved.mode = mode;
    const std::string typed = record.contains("typed") ? text_at(record, "typed") : text;
    if (typed.empty()) return;
    saved.prompts.push_back(typed);
    tell(events::ChatPrompt{typed});
  } else if (role == "assistant") {
    if (!trim(text).empty()) tell(events::ChatMessage{text});
    for (const auto& call : field(record, "calls")) {
      const std::string name = text_at(call, "name");
      tell(events::ToolCalled{name, tools::describe_call({"", name, field(call, "arguments")})});
    }
  } else if (role == "tool") {
    const Json& calls = field(record, "calls");
    tell(events::ToolAnswered{.tool = calls.empty() ? "" : text_at(calls.front(), "name"),
                              .ok = !text.starts_with("Error: "),
                              .summary = shorten(first_line(text), 120),
                              .text = text});
  }
}

}  // namespace

Result<SavedConversation> read_conversation(const Path& file) {
  const std::string text = TRY(read_file_if_present(file)).value_or("");
  SavedConversation saved;
  for (const auto line : split_lines(text)) retell_record(parse_json(line, "a record").value_or(Json()), saved);
  return saved;
}

Strings saved_conversations(const Path& state) {
  auto files = walk(state / "conversations", [](const std::string&) { return false; }).value_or(Walked()).files;
  std::ranges::sort(files, std::greater(), [](const Walked::File& file) { return file.stamp.modified_ns; });
  Strings names;
  for (const auto& file : files) {
    if (file.path.ends_with(".jsonl") && file.stamp.size > 0) names.push_back(Path(file.path).stem());
  }
  return names;
}

Result<std::vector<RecentConversation>> recent_conversations(const Path& project) {
  constexpr std::size_t most = 30;
  const Path state = config::state_folder_of(project);
  std::vector<RecentConversation> recent;
  for (const auto& name : saved_conversations(state)) {
    const auto file = conversation_file(state, name);
    const Strings prompts = file ? TRY(read_conversation(*file)).prompts : Strings();
    if (prompts.empty()) continue;
    const Time changed(std::chrono::nanoseconds(TRY(stamp_of(*file)).modified_ns));
    recent.push_back({name, shorten(first_line(prompts.front()), 100), changed});
    if (recent.size() == most) break;
  }
  return recent;
}

Result<Path> conversation_file(const Path& state, const std::string& name) {
  static const Pattern plain(R"(^\w[\w.-]{0,63}$)");
  if (!plain.found_in(name))
    return fail(Fault::bad_input, "'{}' cannot name a conversation: use up to 64 letters, digits, dots and dashes",
                name);
  return state / "conversations" / (name + ".jsonl");
}

std::string new_conversation_name() {
  return fmt::format("{}-{}", replace_all(iso_time(now()).substr(0, 10), "-", ""), random_hex(3));
}

}  // namespace korun::chat
