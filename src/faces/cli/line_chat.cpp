#include "faces/cli/line_chat.hpp"

#include <termios.h>
#include <unistd.h>

#include "config/agent_settings.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "util/os/signals.hpp"

namespace korun::cli {
namespace {

// One wait or piece of work, which Ctrl-C stops without ending the program. A second Ctrl-C before it has stopped does.
class Interruptible {
 public:
  explicit Interruptible(const std::stop_token& program) : link_(program, [this] { source_.request_stop(); }) {
    divert_interrupts([this] { return source_.request_stop(); });
  }
  Interruptible(const Interruptible&) = delete;
  ~Interruptible() { divert_interrupts({}); }

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
};

std::string question_lines(const ops::UserQuestion& question) {
  std::string text = question.diff.empty() ? "" : layout_of().paint_diff(question.diff);
  if (!question.subject.empty()) text += printable(question.subject) + "\n";
  text += paint(Tone::caution, printable(question.text)) + "\n";
  for (std::size_t at = 0; at < question.choices.size(); ++at) {
    const std::string key = at < question.keys.size() ? question.keys.substr(at, 1) : std::to_string(at + 1);
    text += fmt::format("  {}  {}\n", paint(Tone::accent, key), journal::one_line(question.choices[at]));
  }
  if (!question.free_text.empty()) text += fmt::format("  or type: {}\n", journal::one_line(question.free_text));
  return text;
}

std::optional<std::size_t> choice_typed(const ops::UserQuestion& question, const std::string& typed) {
  for (std::size_t at = 0; at < question.choices.size(); ++at) {
    const std::string choice = lower(question.choices[at]);
    const bool by_key = at < question.keys.size() &&
                        (typed == question.keys.substr(at, 1) || typed == choice.substr(0, choice.find_first_of(", ")));
    if (by_key || typed == choice || typed == std::to_string(at + 1)) return at;
  }
  return std::nullopt;
}

std::optional<ops::UserAnswer> ask_in_lines(Console& console, const ops::UserQuestion& question,
                                            const std::stop_token& stop) {
  // What was typed before the question was seen is no answer to it.
  tcflush(STDIN_FILENO, TCIFLUSH);
  for (std::string prompt = question_lines(question);; prompt = "Type one of the choices, or nothing to cancel.\n") {
    const std::string typed = console.ask_draft(prompt + paint(Tone::accent, "? "), stop).value_or("");
    if (typed.empty()) return std::nullopt;
    if (const auto choice = choice_typed(question, lower(typed))) return ops::UserAnswer{choice};
    if (!question.free_text.empty()) return ops::UserAnswer{.text = typed};
  }
}

std::string status_line(const chat::ChatStatus& status) {
  Strings parts;
  for (const auto& phrase : chat::status_phrases(status)) parts.push_back(phrase.text);
  return paint(Tone::dim, join(parts, " · ")) + "\n";
}

}  // namespace

Result<> run_line_chat(const Invocation& invocation, ops::ChatSetup setup, bool verbose) {
  Console console(invocation);
  console.show_details(verbose);
  setup.ask = std::bind_front(ask_in_lines, std::ref(console));
  setup.keys = {{"\\ Enter", "Go on in a new line"}, {"Ctrl+C", "Interrupt the work"}, {"Ctrl+D", "Leave"}};
  const auto chat = TRY(ops::Chat::open(console.caller(), std::move(setup)));
  console.say(paint(Tone::dim, "/help lists the commands; Ctrl+D leaves.") + "\n");
  for (std::string last_status; !chat->has_ended() && !invocation.stop.stop_requested();) {
    const chat::ChatStatus status = chat->status();
    const std::string line = status_line(status);
    if (std::exchange(last_status, line) != line) console.say(line);
    const auto due = chat->scheduled();
    const Interruptible round(invocation.stop);
    const auto draft =
        console.ask_draft(paint(chat::tone_of(status.mode), fmt::format("{}> ", config::name_of(status.mode))),
                          round.token(), due ? std::optional(due->at) : std::nullopt);
    if (round.token().stop_requested()) continue;
    if (draft) {
      chat->submit(*draft, round.token());
    } else if (due && now() >= due->at) {
      chat->submit_scheduled(round.token());
    } else {
      break;
    }
  }
  if (invocation.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  return {};
}

}  // namespace korun::cli
