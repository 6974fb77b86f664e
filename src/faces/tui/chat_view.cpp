#include "faces/tui/chat_view.hpp"

#include "config/version.hpp"
#include "util/os/environment.hpp"

namespace korun::tui {
namespace {

std::vector<Remark> chat_heading(const Path& folder) {
  const std::string place = is_inside(folder, home_folder()) && folder != home_folder()
                                ? "~/" + folder.lexically_relative(home_folder()).string()
                                : folder.string();
  return {{{Tone::strong, "korun "},
           {Tone::dim, std::string(config::korun_version()) + "  "},
           {Tone::plain, journal::one_line(place)}},
          {{Tone::accent, "/"},
           {Tone::dim, " commands   "},
           {Tone::accent, "@"},
           {Tone::dim, " files   "},
           {Tone::accent, "!"},
           {Tone::dim, " shell   "},
           {Tone::accent, "/help"},
           {Tone::dim, " for the keys"}}};
}

config::Mode mode_after(config::Mode mode) {
  return mode == config::Mode::plan   ? config::Mode::edit
         : mode == config::Mode::edit ? config::Mode::chat
                                      : config::Mode::plan;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> chat_view_keys() {
  return {{"Enter", "Send; during work, send when it is done"},
          {"Alt+Enter, Ctrl+J", "New line; so does \\ before Enter"},
          {"Tab", "Complete a /command or @file"},
          {"Up, Down", "Earlier lines"},
          {"Shift+Tab", "Next mode: plan, edit, chat"},
          {"Esc", "Interrupt the work"},
          {"Ctrl+O", "The full transcript, with all output"},
          {"PgUp, PgDn", "Scroll; so does the wheel"},
          {"Ctrl+C", "Interrupt, or clear the draft; twice, leave"},
          {"Ctrl+D", "Leave"}};
}

ChatView::ChatView(ops::Chat& chat, bool verbose)
    : chat_(chat), transcript_(chat_heading(chat.project().folder), verbose), composer_(chat) {}

void ChatView::show(const Event& event) {
  if (event.is<events::FilesListed>()) return composer_.suggest_again();
  if (event.is<events::AgentText>() && event.ticket.empty()) activities_[""] = "writing";
  if (event.is<events::TicketSettled>()) activities_.erase(event.ticket);
  const auto* progress = event.as<events::Progress>();
  if (progress == nullptr) return transcript_.show(event);
  activities_[event.ticket] = journal::one_line(progress->text);
  if (activities_[event.ticket].empty()) activities_.erase(event.ticket);
}

void ChatView::ask(ops::UserQuestion question, Reply reply) {
  card_.emplace(std::move(question));
  reply_ = std::move(reply);
  card_has_keys_ = false;
}

void ChatView::answer(std::optional<ops::UserAnswer> answer) {
  card_.reset();
  reply_(std::move(answer));
}

std::optional<std::string> ChatView::take_line() {
  if (queue_.empty()) return std::nullopt;
  std::string line = std::move(queue_.front());
  queue_.erase(queue_.begin());
  transcript_.show({events::ChatPrompt{line}});
  return line;
}

void ChatView::begin_work() {
  work_.emplace();
  activities_.clear();
  stopping_ = false;
}

void ChatView::end_work() {
  work_.reset();
  transcript_.end_work();
}

// Lines that were waiting may no longer be wanted.
ChatView::Wish ChatView::interrupt() {
  composer_.take_back(std::exchange(queue_, {}));
  stopping_ = true;
  return Wish::interrupt;
}

bool ChatView::scroll_by(const Keystroke& key) {
  const bool pages = key.name.starts_with("page-");
  if (key.name == "ctrl+home") transcript_.go_to_start();
  if (key.name == "ctrl+end") transcript_.follow_end();
  if (!pages && !key.name.starts_with("wheel-")) return false;
  const int step = key.name.ends_with("up") ? -1 : 1;
  if (card_ && !transcript_.is_full() && card_->scroll(step * (pages ? card_->page() : 3))) return true;
  if (pages) transcript_.scroll_pages(step);
  if (!pages) transcript_.scroll(3 * step);
  return true;
}

ChatView::Wish ChatView::press_in_transcript(const Keystroke& key) {
  if (key.name == "up" || key.name == "down") transcript_.scroll(key.name == "up" ? -1 : 1);
  if (key.name == "home") transcript_.go_to_start();
  if (key.name == "end") transcript_.follow_end();
  if (key.name == "ctrl+o" || key.name == "esc" || key.name == "ctrl+c" || (key.name == "text" && key.text == "q")) {
    transcript_.set_full(false);
    transcript_.follow_end();
  }
  return key.name == "ctrl+c" && work_ ? interrupt() : Wish::none;
}

// Esc and Ctrl+C each end the innermost thing that is going on.
ChatView::Wish ChatView::back_out(const Keystroke& key) {
  const bool is_escape = key.name == "esc";
  if (is_escape && (composer_.hide_suggestions() || (card_ && card_->stop_typing()))) return Wish::none;
  if (card_ && is_escape) {
    composer_.take_back(std::exchange(queue_, {}));
    answer(std::nullopt);
  } else if (work_) {
    return interrupt();
  } else if (is_escape) {
    transcript_.follow_end();
  } else if (!composer_.is_empty()) {
    composer_.clear();
  } else {
    leaves_next_ = true;
  }
  return Wish::none;
}

ChatView::Wish ChatView::press(const Keystroke& key) {
  if (std::exchange(leaves_next_, false) && key.name == "ctrl+c") return Wish::leave;
  if (key.name == "ctrl+z") return Wish::suspend;
  if (key.name == "ctrl+l") return Wish::repaint;
  if (scroll_by(key)) return Wish::none;
  if (transcript_.is_full()) return press_in_transcript(key);
  if (key.name == "esc" || key.name == "ctrl+c") return back_out(key);
  if (key.name == "ctrl+d" && composer_.is_empty() && !card_) return Wish::leave;
  if (key.name == "ctrl+o") {
    transcript_.set_full(true);
  } else if (key.name == "shift+tab") {
    chat_.set_mode(mode_after(chat_.status().mode));
  } else if (card_ && card_has_keys_) {
    if (auto given = card_->press(key)) answer(std::move(given));
  } else if (card_ && key.name == "tab") {
    composer_.hide_suggestions();
    card_has_keys_ = true;
  } else if (auto line = composer_.press(key)) {
    queue_.push_back(*std::move(line));
  }
  return Wish::none;
}

}  // namespace korun::tui
