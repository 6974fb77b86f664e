#pragma once

#include "util/formats/json.hpp"

// The bytes of koru's autopilot protocol.
namespace korun::ide {

constexpr std::size_t largest_ide_line = std::size_t{1} << 20U;
constexpr std::size_t largest_ide_reply = std::size_t{8} << 20U;

// The result does not depend on how the bytes are split.
class LineCutter {
 public:
  // The lines that these bytes complete, but for blank ones. It gives none after a line that is too large.
  Strings feed(std::string_view bytes);
  bool has_overflowed() const { return overflowed_; }

 private:
  std::string line_;
  bool overflowed_ = false;
};

// An object whose `type` is text, as is its `id` if it has one.
Result<Json> parse_ide_message(std::string_view line);

// Plugins get plain lines. Clients get each after its length, in four bytes.
enum class IdeFraming { line, counted };
std::string ide_frame(const Json& message, IdeFraming framing);
// The first message of `bytes`, in either framing; null until all of it is there.
Result<Json> first_ide_reply(std::string_view bytes);

}  // namespace korun::ide
