#include "faces/cli/console.hpp"

#include "domain/event_codec.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/tui/markdown.hpp"
#include "journal/journal.hpp"
#include "journal/trace.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::cli {
namespace {

// Where there is no width to fit, it stays Markdown.
std::string shown_markdown(const std::string& text, std::FILE* stream) {
  const auto width = static_cast<int>(terminal_width(stream));
  if (width == 0) return std::string(trim(text)) + "\n";
  std::vector<Remark> lines;
  for (const auto& line : tui::markdown_lines(text, width - 1)) {
    Remark& remark = lines.emplace_back();
    for (const auto& [words, style] : line) remark.push_back({style.bold ? Tone::strong : style.tone, words});
  }
  return paint(lines, stream);
}

std::string lines_for(const Event& event, bool details, std::FILE* stream) {
  if (const auto* output = event.as<events::ChatOutput>()) return printable(output->text);
  if (const auto* diff = event.as<events::ChatDiff>()) return layout_of().paint_diff(printable(diff->text));
  if (const auto* prompt = event.as<events::ChatPrompt>())
    return paint(Tone::strong, "> " + printable(prompt->text), stream) + "\n";
  if (const auto* message = event.as<events::ChatMessage>()) return shown_markdown(printable(message->text), stream);
  return paint(journal::remarks_on(event, details), stream);
}

}  // namespace

Console::Console(const Invocation& invocation, std::FILE* stream)
    : stream_(stream), caller_{invocation.folder, invocation.stop, [this](const Event& event) { show(event); }} {
  if (can_ask()) {
    caller_.confirm = [this](const std::string& question) {
      const std::scoped_lock lock(mutex_);
      write_out(erase_live(), stream_);
      return ask_yes_or_no(question, caller_.stop);
    };
  }
  if (terminal_width(stream_) == 0) return;
  ticker_ = std::jthread([this](const std::stop_token& stop) {
    while (sleep_for(Duration(100), stop)) {
      std::unique_lock lock(mutex_);
      busy_.wait(lock, stop, [this] { return !active_.empty(); });
      if (mid_line_) continue;
      ++frame_;
      std::string text = erase_live();
      write_out(text += draw_live(), stream_);
    }
  });
}

void Console::finish() {
  ticker_ = {};
  const std::scoped_lock lock(mutex_);
  active_.clear();
  write_out(erase_live(), stream_);
}

void Console::say(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  active_.erase("");
  std::string all = erase_live().append(text);
  write_out(all += draw_live(), stream_);
}

std::string Console::ask_at_length(const std::string& question) {
  const std::scoped_lock lock(mutex_);
  write_out(fmt::format("{}{}\n{}\n", erase_live(), printable(question),
                        paint(Tone::dim, "Type the answer, then Ctrl-D. With none, the ticket waits.", stream_)),
            stream_);
  return read_input(caller_.stop);
}

std::optional<std::string> Console::ask_draft(const std::string& prompt, const std::stop_token& stop,
                                              std::optional<Time> deadline) {
  std::unique_lock lock(mutex_);
  active_.clear();
  write_out(erase_live() + prompt, stream_);
  held_.emplace();
  lock.unlock();
  auto draft = read_draft(stop, deadline);
  lock.lock();
  if (!draft) write_out("\n", stream_);
  const auto held = std::exchange(held_, std::nullopt);
  for (const auto& event : *held) print(event);
  return draft;
}

void Console::show(const Event& event) {
  static const bool traces = switch_variable("KORU_OBSERVABILITY_TERMINAL", false);
  if (traces && is_journalled(event)) {
    const Json envelope = {{"occurred_at", iso_time(now())}, {"payload", journal::journal_payload(event)}};
    const std::scoped_lock lock(mutex_);
    write_out(erase_live(), stream_);
    write_out(journal::to_compact(journal::TraceRecord::of(envelope)) + "\n", stderr);
  }
  // A lane's agent shows only as its ticket's live line.
  const bool of_lane = is_from_agent(event) && !event.ticket.empty();
  if (event.is<events::ControlCommand, events::IndexProgress>() || of_lane) return;
  const std::scoped_lock lock(mutex_);
  if (!held_) return print(event);
  if (!event.is<events::Progress>()) held_->push_back(event);
}

void Console::print(const Event& event) {
  if (const auto* prose = event.as<events::AgentText>()) {
    active_.erase("");
    const std::string piece = printable(prose->text);
    write_out((mid_line_ ? "" : erase_live()) + piece, stream_);
    mid_line_ = piece.empty() ? mid_line_ : !piece.ends_with('\n');
    return;
  }
  if (const auto* progress = event.as<events::Progress>()) {
    if (!event.ticket.empty()) active_.erase("");
    const std::string text = journal::one_line(progress->text);
    if (ticker_.joinable()) active_[event.ticket].text = text;
    if (text.empty()) active_.erase(event.ticket);
    busy_.notify_one();
    return;
  }
  active_.erase("");
  if (event.is<events::TicketSettled>()) active_.erase(event.ticket);
  std::string text = erase_live() + lines_for(event, details_, stream_);
  write_out(text += draw_live(), stream_);
}

// The cursor rests at the start of the line below the live ones.
std::string Console::erase_live() {
  if (std::exchange(mid_line_, false)) return "\n";
  return live_lines_ == 0 ? "" : fmt::format("\r\x1b[{}A\x1b[J", std::exchange(live_lines_, 0));
}

std::string Console::draw_live() {
  constexpr std::array spinner = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  constexpr std::size_t most_lines = 8;
  std::string text;
  for (const auto& [ticket, activity] : active_) {
    if (live_lines_ == most_lines) break;
    const std::string line = fmt::format("{} {}{}  {}", spinner.at(frame_ % spinner.size()),
                                         ticket.empty() ? "" : journal::one_line(ticket) + "  ",
                                         format_duration(activity.watch.elapsed()), activity.text);
    text += paint(Tone::dim, ops::cut_to_width(line, std::max<std::size_t>(terminal_width(stream_), 1) - 1), stream_) +
            "\n";
    ++live_lines_;
  }
  return text;
}

}  // namespace korun::cli
