#include "agent/llm/stream.hpp"

#include "agent/llm/leaked_calls.hpp"

namespace korun::llm {
namespace {

constexpr std::size_t max_calls_in_reply = 64;

ToolCall completed_call(PartialReply::Call partial) {
  Json& arguments = partial.call.arguments;
  if (!trim(partial.argument_text).empty()) {
    arguments = parse_json(partial.argument_text, "arguments").value_or(Json());
  } else if (arguments.is_null()) {
    arguments = Json::object();
  }
  if (!arguments.is_object()) arguments = nullptr;
  return std::move(partial.call);
}

// A small model can fall into one phrase and say it until the output limit, which takes minutes.
bool ends_in_repetition(std::string_view text) {
  constexpr std::size_t stretch = 2000;
  constexpr std::size_t longest_phrase = 400;
  for (std::size_t phrase = 1; phrase <= longest_phrase && stretch + phrase <= text.size(); ++phrase) {
    if (text.ends_with(text.substr(text.size() - stretch - phrase, stretch))) return true;
  }
  return false;
}

}  // namespace

void take_lines(std::string_view bytes, std::string& unfinished, const std::function<void(std::string_view)>& take) {
  for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    unfinished += bytes.substr(0, end);
    take(std::exchange(unfinished, {}));
    bytes.remove_prefix(end + 1);
  }
  unfinished += bytes;
}

bool ReplyStream::feed(std::string_view bytes) {
  take_lines(bytes, line_, [this](std::string_view line) { take_line(line); });
  return error_.empty() && !stopped_early_;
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
  if (text.empty() || !error_.empty() || stopped_early_) return;
  if (text == "[DONE]") {
    partial_.finished = true;
    return;
  }
  const auto event = parse_json(text, "an event");
  if (!event) {
    error_ = "part of its reply is not valid JSON";
  } else if (!field(*event, "error").is_null()) {
    error_ = text;
  } else {
    wire_.chat.read_event(*event, partial_);
    prose_.advance(partial_.reply.text);
    stop_early_if_needed();
    if (partial_.calls.size() > max_calls_in_reply) {
      error_ = fmt::format("its reply holds more than {} tool calls", max_calls_in_reply);
    }
  }
}

void ReplyStream::stop_early_if_needed() {
  constexpr std::size_t examine_every = 256;
  ChatReply& reply = partial_.reply;
  if (partial_.finished || !partial_.calls.empty()) return;
  const auto thought =
      static_cast<std::int64_t>(prose_.still_thinking() ? reply.thinking.size() + reply.text.size() : 0);
  if (estimated_tokens(thought) > request_.thinking_tokens) {
    reply.ending = ChatReply::Ending::overthought;
    stopped_early_ = true;
  } else if (request_.is_enough && !prose_.still_thinking() && request_.is_enough(reply.text)) {
    stopped_early_ = true;
  } else if (reply.text.size() >= examined_ + examine_every) {
    examined_ = reply.text.size();
    // Inside a call, repetition may be the content of a file.
    stopped_early_ = !prose_.held_back(reply.text) && ends_in_repetition(reply.text);
    if (stopped_early_) reply.ending = ChatReply::Ending::cut_off;
  }
}

std::optional<ChatReply> ReplyStream::finish() {
  using enum ChatReply::Ending;
  feed("\n\n");
  if ((!partial_.finished && !stopped_early_) || !error_.empty()) return std::nullopt;
  ChatReply reply = std::move(partial_.reply);
  if (reply.output_tokens == 0) {
    std::size_t bytes = reply.text.size() + reply.thinking.size();
    for (const auto& each : partial_.calls) bytes += each.argument_text.size() + dump_json(each.call.arguments).size();
    reply.output_tokens = estimated_tokens(static_cast<std::int64_t>(bytes));
  }
  if (reply.ending == complete) {
    for (auto& call : partial_.calls) reply.calls.push_back(completed_call(std::move(call)));
  }
  move_thinking_out(reply);
  recover_leaked_calls(reply, request_.callable);
  if (reply.ending == cut_off && reply.text.empty() && partial_.calls.empty() && !reply.thinking.empty()) {
    reply.ending = overthought;
  }
  if (reply.ending == complete) prose_.finish(reply.text);
  return reply;
}

}  // namespace korun::llm
