#include "faces/cli/terminal.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "util/core/deadline.hpp"
#include "util/os/environment.hpp"

namespace korun::cli {

namespace {

bool await_input(const std::stop_token& stop, std::optional<Time> deadline = {}) {
  const Fd stopped(eventfd(0, EFD_CLOEXEC));
  const std::stop_callback wake(stop, [&] { eventfd_write(stopped.get(), 1); });
  std::array<pollfd, 2> watched = {{{STDIN_FILENO, POLLIN, 0}, {stopped.get(), POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), milliseconds_until(deadline)) <= 0) {
    if (deadline && now() >= *deadline) return false;
  }
  return watched[0].revents != 0;
}

// Empty at the end of input.
std::string read_some_input() {
  // A terminal gives one line to each read, of at most this size.
  std::array<char, 4096> typed{};
  return {typed.data(), static_cast<std::size_t>(std::max<ssize_t>(read(STDIN_FILENO, typed.data(), typed.size()), 0))};
}

// What the terminal holds, with the line that is not yet ended.
std::string take_waiting_input() {
  termios by_lines{};
  if (tcgetattr(STDIN_FILENO, &by_lines) != 0) return "";
  termios at_once = by_lines;
  at_once.c_lflag &= ~static_cast<tcflag_t>(ICANON);
  at_once.c_cc[VMIN] = at_once.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &at_once);
  std::string text;
  for (std::string piece; !(piece = read_some_input()).empty();) text += piece;
  tcsetattr(STDIN_FILENO, TCSANOW, &by_lines);
  return text;
}

}  // namespace

void write_out(std::string_view text, std::FILE* stream) {
  std::ignore = std::fwrite(text.data(), 1, text.size(), stream);
  std::ignore = std::fflush(stream);
}

void write_json(const Json& value) { write_out(dump_json(value, 2) + '\n'); }

std::size_t terminal_width(std::FILE* stream) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || variable("TERM") == "dumb") return 0;
  return size.ws_col == 0 ? 80 : size.ws_col;
}

ops::TextLayout layout_of(std::FILE* stream) {
  const std::size_t width = terminal_width(stream);
  return {width, width > 0 && variable("NO_COLOR").empty()};
}

std::string paint(Tone tone, std::string_view text, std::FILE* stream) { return layout_of(stream).paint(tone, text); }

std::string paint(const std::vector<Remark>& remarks, std::FILE* stream) {
  std::string lines;
  for (const auto& remark : remarks) {
    for (const auto& [tone, text] : remark) lines += paint(tone, text, stream);
    lines += '\n';
  }
  return lines;
}

std::optional<std::string> read_line(const std::stop_token& stop) {
  std::string line;
  // By bytes, so that a pipe's later lines are left for later questions.
  for (char byte = 0; byte != '\n' && line.size() < max_input_bytes; line += byte) {
    if (!await_input(stop)) return std::nullopt;
    if (read(STDIN_FILENO, &byte, 1) != 1) break;
  }
  if (line.empty()) return std::nullopt;
  return std::string(trim(line));
}

std::optional<std::string> read_draft(const std::stop_token& stop, std::optional<Time> deadline) {
  // Lines that were typed while korun worked are there at once too, but each is a draft of its own.
  const bool typed_ahead = await_input(stop, now());
  for (std::string draft;;) {
    const std::string line = await_input(stop, draft.empty() ? deadline : std::nullopt) ? read_some_input() : "";
    if (line.empty()) return std::nullopt;
    const std::string pasted = typed_ahead ? "" : take_waiting_input();
    draft += line + pasted;
    if (!pasted.empty()) continue;
    if (!draft.ends_with("\\\n")) return std::string(trim(draft));
    draft.erase(draft.size() - 2, 1);
  }
}

std::string read_input(const std::stop_token& stop) {
  std::string text;
  while (text.size() < max_input_bytes) {
    const std::string piece = await_input(stop) ? read_some_input() : "";
    if (piece.empty()) break;
    text += piece;
  }
  return stop.stop_requested() ? "" : text;
}

bool can_ask() { return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0; }

bool ask_yes_or_no(const std::string& question, const std::stop_token& stop) {
  write_out(fmt::format("korun: {} [y/N] ", printable(question)), stderr);
  const std::string answer = lower(read_line(stop).value_or(""));
  return answer == "y" || answer == "yes";
}

}  // namespace korun::cli
