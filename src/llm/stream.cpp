#include "llm/stream.hpp"

namespace korun {
namespace {

constexpr std::size_t max_calls_in_reply = 64;

ToolCall completed_call(ReplyDraft::Call draft) {
  Json& arguments = draft.call.arguments;
  if (!trim(draft.argument_text).empty()) {
    arguments = parse_json(draft.argument_text, "arguments").value_or(Json());
  } else if (arguments.is_null()) {
    arguments = Json::object();
  }
  if (!arguments.is_object()) arguments = nullptr;
  return std::move(draft.call);
}

}  // namespace

bool ReplyStream::feed(std::string_view bytes) {
  for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    line_ += bytes.substr(0, end);
    take_line(std::exchange(line_, {}));
    bytes.remove_prefix(end + 1);
  }
  line_ += bytes;
  return complaint_.empty();
}

void ReplyStream::take_line(std::string_view line) {
  line = trim(line);
  if (line.empty()) {
    take_event(std::exchange(data_, {}));
  } else if (line.starts_with("data:")) {
    data_.append(line.substr(5)).push_back('\n');
  } else if (line.starts_with('{')) {
    take_event(line);
  }
}

void ReplyStream::take_event(std::string_view text) {
  text = trim(text);
  if (text.empty() || !complaint_.empty()) return;
  if (text == "[DONE]") {
    draft_.finished = true;
    return;
  }
  const auto event = parse_json(text, "an event");
  if (!event) {
    complaint_ = "part of its reply is not valid JSON";
  } else if (!field(*event, "error").is_null()) {
    complaint_ = text;
  } else {
    wire_.absorb(*event, draft_);
    if (draft_.calls.size() > max_calls_in_reply) {
      complaint_ = fmt::format("its reply holds more than {} tool calls", max_calls_in_reply);
    }
  }
}

std::optional<ChatReply> ReplyStream::finish() {
  feed("\n\n");
  if (!draft_.finished || !complaint_.empty()) return std::nullopt;
  ChatReply reply = std::move(draft_.reply);
  if (reply.ending == ChatReply::Ending::cut_off) return reply;
  for (auto& call : draft_.calls) reply.calls.push_back(completed_call(std::move(call)));
  return reply;
}

}  // namespace korun
