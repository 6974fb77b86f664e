#include "faces/tui/keys.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <utility>

namespace korun::tui {
namespace {

constexpr std::string_view paste_start = "\x1b[200~";
constexpr std::string_view paste_end = "\x1b[201~";

// The key, and how many bytes it took: none if it is not yet whole.
using DecodedKey = std::pair<Keystroke, std::size_t>;

Keystroke pasted_text(std::string_view text) {
  return {"paste", printable(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"))};
}

std::string name_of_control(char byte) {
  if (byte == '\r') return "enter";
  if (byte == '\t') return "tab";
  if (byte == '\x1b') return "esc";
  if (byte == '\x7f' || byte == '\b') return "backspace";
  return byte >= 1 && byte <= 26 ? fmt::format("ctrl+{}", static_cast<char>('a' + byte - 1)) : "";
}

std::string name_of_sequence(std::string_view parameters, char final) {
  static const std::map<std::string, std::string, std::less<>> names = {
      {"A", "up"},      {"B", "down"},  {"C", "right"},     {"D", "left"},        {"H", "home"},
      {"F", "end"},     {"M", "enter"}, {"Z", "shift+tab"}, {"1~", "home"},       {"7~", "home"},
      {"4~", "end"},    {"8~", "end"},  {"3~", "delete"},   {"5~", "page-up"},    {"6~", "page-down"},
      {"13u", "enter"}, {"9u", "tab"},  {"27u", "esc"},     {"<64M", "wheel-up"}, {"<65M", "wheel-down"}};
  auto numbers = split(parameters, ';');
  numbers.resize(3);
  // xterm's form of a modified key.
  if (final == '~' && numbers[0] == "27") return name_of_sequence(fmt::format("{};{}", numbers[2], numbers[1]), 'u');
  const bool of_mouse = parameters.starts_with('<');
  const auto found = names.find(fmt::format("{}{}", final == '~' || final == 'u' || of_mouse ? numbers[0] : "", final));
  if (found == names.end()) return "";
  const auto held = of_mouse || final == 'Z' ? 0U : static_cast<unsigned>(parse_integer(numbers[1]).value_or(1) - 1);
  return ((held & 4U) != 0 ? "ctrl+" : (held & 2U) != 0 ? "alt+" : (held & 1U) != 0 ? "shift+" : "") + found->second;
}

DecodedKey decode_escape(std::string_view bytes) {
  if (bytes.starts_with(paste_start)) {
    const std::size_t end = bytes.find(paste_end);
    if (end == std::string_view::npos) return {};
    return {pasted_text(bytes.substr(paste_start.size(), end - paste_start.size())), end + paste_end.size()};
  }
  if (bytes.size() == 1) return {};
  const char second = bytes[1];
  if (second == '[' || second == 'O') {
    const std::size_t end = bytes.find_first_not_of("0123456789:;<=>?", 2);
    if (end == std::string_view::npos) return {};
    return {{name_of_sequence(bytes.substr(2, end - 2), bytes[end])}, end + 1};
  }
  if (second == '\r' || second == '\x7f') return {{"alt+" + name_of_control(second)}, 2};
  if (second == 'b' || second == 'f' || second == 'd') return {{fmt::format("alt+{}", second)}, 2};
  return {{"esc"}, 1};
}

DecodedKey decode_key(std::string_view bytes) {
  const auto first = static_cast<unsigned char>(bytes[0]);
  if (first == 0x1B) return decode_escape(bytes);
  if (first < ' ' || first == 0x7F) return {{name_of_control(bytes[0])}, 1};
  const auto whole = static_cast<std::size_t>(std::clamp(std::countl_one(first), 1, 4));
  std::size_t length = 1;
  while (length < std::min(whole, bytes.size()) && (static_cast<unsigned char>(bytes[length]) & 0xC0U) == 0x80U)
    ++length;
  if (length < whole && length == bytes.size()) return {};
  return {{"text", printable(bytes.substr(0, length))}, length};
}

// For terminals that do not mark a paste: nobody types a line break and more text within one read.
std::vector<Keystroke> with_unmarked_paste(std::vector<Keystroke> keys) {
  const auto breaks_line = [](const Keystroke& key) { return key.name == "enter" || key.name == "ctrl+j"; };
  const auto is_text = [](const Keystroke& key) { return key.name == "text"; };
  if (std::none_of(std::ranges::find(keys, "enter", &Keystroke::name), keys.end(), is_text)) return keys;
  std::string text;
  for (const auto& key : keys) {
    if (!is_text(key) && !breaks_line(key) && key.name != "tab") return keys;
    text += is_text(key) ? key.text : key.name == "tab" ? "\t" : key.name == "enter" ? "\r" : "\n";
  }
  return {pasted_text(text)};
}

}  // namespace

std::vector<Keystroke> KeyDecoder::feed(std::string_view bytes) {
  pending_ += bytes;
  std::vector<Keystroke> keys;
  std::size_t at = 0;
  while (at < pending_.size()) {
    auto [key, length] = decode_key(std::string_view(pending_).substr(at));
    if (length == 0) break;
    at += length;
    if (!key.name.empty()) keys.push_back(std::move(key));
  }
  pending_.erase(0, at);
  return with_unmarked_paste(std::move(keys));
}

std::optional<Duration> KeyDecoder::patience() const {
  if (pending_.empty()) return std::nullopt;
  return Duration(pending_ == "\x1b" ? 30 : 2000);
}

std::vector<Keystroke> KeyDecoder::give_up() {
  const std::string rest = std::exchange(pending_, "");
  if (rest == "\x1b") return {{"esc"}};
  if (rest.starts_with(paste_start)) return {pasted_text(rest.substr(paste_start.size()))};
  return {};
}

}  // namespace korun::tui
