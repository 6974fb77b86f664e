#pragma once

#include "util/formats/json.hpp"

namespace korun::rpc {

constexpr std::size_t largest_rpc_message = std::size_t{8} << 20U;

// Cuts bytes into JSON messages. The result does not depend on how the bytes are split. What is not JSON is passed
// over, as servers log to their output, and a batch gives each of its messages.
class MessageStream {
 public:
  enum class Framing {
    lines,
    http_body,  // one JSON text, or server-sent events
  };

  // `on_other`, if set, is given what would be passed over: a value that is no object, or why it is no JSON.
  MessageStream(Framing framing, std::function<void(const Json&)> on_message,
                std::function<void(const Result<Json>&)> on_other = {})
      : framing_(framing), on_message_(std::move(on_message)), on_other_(std::move(on_other)) {}

  // An error, from then on, once a message is larger than the limit.
  Result<> feed(std::string_view bytes);
  void finish();

 private:
  void take_line(std::string_view line);
  void take_text(std::string_view text) const;

  Framing framing_;
  std::function<void(const Json&)> on_message_;
  std::function<void(const Result<Json>&)> on_other_;
  std::string line_;
  std::string data_;
  bool started_ = false;
  bool one_text_ = false;
  bool too_large_ = false;
};

}  // namespace korun::rpc
