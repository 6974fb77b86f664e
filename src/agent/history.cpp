#include "agent/history.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

namespace korun::agent {
namespace {

constexpr int transcript_version = 1;
constexpr std::array<std::string_view, 4> saved_roles{"system", "user", "assistant", "tool"};
constexpr std::array<std::string_view, 3> saved_modes{"plan", "edit", "chat"};

template <class Enum>
std::optional<Enum> saved_as(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

Json record_of_message(const llm::ChatMessage& message) {
  Json record{{"role", saved_roles.at(static_cast<std::size_t>(message.role))}, {"text", message.text}};
  for (const auto& call : message.calls) {
    Json entry{{"id", call.id}, {"name", call.name}};
    if (!call.arguments.is_null()) entry["arguments"] = call.arguments;
    if (!call.echo.is_null()) entry["echo"] = call.echo;
    record["calls"].push_back(std::move(entry));
  }
  if (!message.echo.is_null()) record["echo"] = message.echo;
  return record;
}

bool add_saved_message(const Json& record, std::vector<llm::ChatMessage>& messages) {
  const auto role = saved_as<llm::ChatMessage::Role>(saved_roles, text_at(record, "role"));
  if (!role) return false;
  llm::ChatMessage message{*role, text_at(record, "text"), {}, field(record, "echo")};
  for (const auto& call : field(record, "calls")) {
    message.calls.push_back(
        {text_at(call, "id"), text_at(call, "name"), field(call, "arguments"), field(call, "echo")});
  }
  messages.push_back(std::move(message));
  return true;
}

}  // namespace

Result<History> History::open(const Path& file) {
  History history;
  if (file.empty()) return history;
  if (file.has_parent_path()) TRY(make_folders(file.parent_path()));
  history.path_ = file;
  history.file_ = TRY(open_file(file, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW, 0600));
  history.lock_ = TRY(FileLock::try_acquire(file));
  if (!history.lock_) {
    return fail(Fault::conflict, "another korun is in the conversation {}; wait for it, or start a new one",
                file.string());
  }
  const std::string text = TRY(read_all(history.file_, file));
  const std::size_t whole = text.rfind('\n') + 1;
  TRY(history.load(std::string_view(text).substr(0, whole)));
  if (whole < text.size() && ftruncate(history.file_.get(), static_cast<off_t>(whole)) != 0) {
    return fail_errno("repair", file);
  }
  if (whole == 0) TRY(history.save({{"version", transcript_version}}));
  return history;
}

Result<> History::load(std::string_view text) {
  int number = 0;
  for (const auto line : split_lines(text)) {
    const Json record = parse_json(line, "a record").value_or(Json());
    const Json& version = field(record, "version");
    if (++number == 1 && version.is_number() && version != transcript_version) {
      return fail(Fault::bad_input, "{} has format version {}, and this program reads version {}; upgrade it",
                  path_.string(), dump_json(version), transcript_version);
    }
    if (number == 1 ? version.is_number() : replay(record)) continue;
    return fail(Fault::bad_input, "{}:{}: this is no part of a conversation; remove the line, or start a new one",
                path_.string(), number);
  }
  return {};
}

bool History::replay(const Json& record) {
  if (const auto mode = saved_as<config::Mode>(saved_modes, text_at(record, "mode")))
    turn_ = {text_at(record, "text"), *mode};
  if (!record.contains("compacted")) return add_saved_message(record, messages_);
  messages_.clear();
  return std::ranges::all_of(field(record, "compacted"),
                             [&](const Json& each) { return add_saved_message(each, messages_); });
}

Result<> History::save(const Json& record) const {
  return file_ ? write_all(file_, path_, dump_json(record) + "\n") : Result<>();
}

std::vector<llm::ToolCall> History::unanswered() const {
  std::size_t answered = 0;
  for (auto message = messages_.rbegin(); message != messages_.rend(); ++message, ++answered) {
    if (message->role == llm::ChatMessage::Role::tool) continue;
    const auto& calls = message->calls;
    return {calls.begin() + static_cast<std::ptrdiff_t>(std::min(answered, calls.size())), calls.end()};
  }
  return {};
}

Result<> History::add(llm::ChatMessage message) {
  TRY(save(record_of_message(message)));
  messages_.push_back(std::move(message));
  return {};
}

Result<> History::begin_turn(Turn turn) {
  llm::ChatMessage message{llm::ChatMessage::Role::user, turn.prompt};
  Json record = record_of_message(message);
  record["mode"] = saved_modes.at(static_cast<std::size_t>(turn.mode));
  if (turn.typed != turn.prompt) record["typed"] = turn.typed;
  TRY(save(record));
  messages_.push_back(std::move(message));
  turn_ = std::move(turn);
  return {};
}

Result<> History::replace(std::vector<llm::ChatMessage> messages) {
  Json records = Json::array();
  for (const auto& message : messages) records.push_back(record_of_message(message));
  TRY(save({{"compacted", records}}));
  messages_ = std::move(messages);
  return {};
}

}  // namespace korun::agent
