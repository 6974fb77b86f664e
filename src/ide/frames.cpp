#include "ide/frames.hpp"

namespace korun::ide {
namespace {

// Json takes quadratic time in an object's keys, so a line with too many would hold up every other peer.
constexpr std::size_t most_ide_keys = 2000;

std::size_t count_json_keys(std::string_view text) {
  std::size_t keys = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (letter == ':' && !quoted) ++keys;
  }
  return keys;
}

}  // namespace

Strings LineCutter::feed(std::string_view bytes) {
  Strings lines;
  while (!overflowed_ && !bytes.empty()) {
    const std::string_view piece = bytes.substr(0, bytes.find('\n'));
    overflowed_ = line_.size() + piece.size() > largest_ide_line;
    line_ += piece;
    if (overflowed_ || piece.size() == bytes.size()) break;
    bytes.remove_prefix(piece.size() + 1);
    if (!trim(line_).empty()) lines.push_back(line_);
    line_.clear();
  }
  return lines;
}

Result<Json> parse_ide_message(std::string_view line) {
  if (count_json_keys(line) > most_ide_keys) return fail("the message has more than {} keys", most_ide_keys);
  Json message = TRY(parse_json(line, "the message"));
  if (!field(message, "type").is_string()) return fail("a message must be an object with a type");
  if (const Json& id = field(message, "id"); !id.is_null() && (!id.is_string() || text_at(message, "id").size() > 200))
    return fail("a message's id must be a string of at most 200 bytes");
  return message;
}

std::string ide_frame(const Json& message, IdeFraming framing) {
  std::string line = dump_json(message) + '\n';
  if (framing == IdeFraming::line) return line;
  std::string length;
  for (const unsigned shift : {24U, 16U, 8U, 0U}) length += static_cast<char>(line.size() >> shift);
  return length + line;
}

Result<Json> first_ide_reply(std::string_view bytes) {
  const bool is_counted = !bytes.starts_with('{');
  if (is_counted && bytes.size() < 4) return Json();
  std::size_t size = is_counted ? 0 : std::min(bytes.find('\n'), bytes.size()) + 1;
  if (is_counted) {
    for (const char byte : bytes.substr(0, 4)) size = size << 8U | static_cast<unsigned char>(byte);
    bytes.remove_prefix(4);
  }
  if (size > largest_ide_reply) return fail("the daemon's reply is larger than {} MiB", largest_ide_reply >> 20U);
  if (bytes.size() < size) return Json();
  Json reply = TRY(parse_json(bytes.substr(0, size), "the daemon's reply"));
  if (!reply.is_object()) return fail("the daemon's reply is not an object");
  return reply;
}

}  // namespace korun::ide
