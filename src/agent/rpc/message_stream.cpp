#include "agent/rpc/message_stream.hpp"

namespace korun::rpc {

Result<> MessageStream::feed(std::string_view bytes) {
  while (!bytes.empty() && !too_large_) {
    const std::size_t end = std::min(bytes.find('\n'), bytes.size() - 1);
    line_ += bytes.substr(0, end + 1);
    bytes.remove_prefix(end + 1);
    too_large_ = line_.size() + data_.size() > largest_rpc_message;
    if (!too_large_ && line_.ends_with('\n')) take_line(std::exchange(line_, {}));
  }
  if (too_large_) return fail("it sent a message larger than the limit of {} MiB", largest_rpc_message >> 20U);
  return {};
}

void MessageStream::finish() {
  if (too_large_) return;
  take_line(std::exchange(line_, {}));
  take_text(std::exchange(data_, {}));
}

void MessageStream::take_line(std::string_view line) {
  line = trim(without_bom(line));
  if (!line.empty() && !std::exchange(started_, true)) one_text_ = line.starts_with('{') || line.starts_with('[');
  if (framing_ == Framing::lines) {
    take_text(line);
  } else if (one_text_) {
    data_.append(line).push_back('\n');
  } else if (line.starts_with("data:")) {
    data_.append(line.substr(5)).push_back('\n');
  } else if (line.empty()) {
    take_text(std::exchange(data_, {}));
  }
}

void MessageStream::take_text(std::string_view text) const {
  if (trim(text).empty()) return;
  const auto take = [this](const Result<Json>& value) {
    if (value && value->is_object()) return on_message_(*value);
    if (on_other_) on_other_(value);
  };
  const auto whole = parse_json(text, "the message");
  if (!whole || !whole->is_array() || whole->empty()) return take(whole);
  for (const auto& each : *whole) take(each);
}

}  // namespace korun::rpc
