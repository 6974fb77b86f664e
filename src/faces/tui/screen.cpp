#include "faces/tui/screen.hpp"

#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "util/os/environment.hpp"
#include "util/os/signals.hpp"

// Its macros have names such as erase and move.
#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>

// From term.h, which defines hundreds of plain words as macros.
extern "C" int setupterm(const char* name, int descriptor, int* outcome);

namespace korun::tui {
namespace {

constexpr std::string_view marks_pastes = "\x1b[?2004h";
constexpr std::string_view reports_mouse = "\x1b[?1000h\x1b[?1006h";
constexpr std::string_view ignores_mouse = "\x1b[?1006l\x1b[?1000l";
constexpr std::string_view ignores_pastes = "\x1b[?2004l";
constexpr std::array fatal_signals = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGQUIT, SIGSEGV};

// For signal handlers.
termios shell_settings;
std::atomic<bool> screen_is_taken = false;
std::atomic<int> resize_descriptor = -1;

void send_to_terminal(std::string_view codes) { std::ignore = write(STDOUT_FILENO, codes.data(), codes.size()); }

// Safe in a signal handler, which ncurses is not.
void give_back_in_haste() {
  if (!screen_is_taken.exchange(false)) return;
  for (const std::string_view codes : {ignores_mouse, ignores_pastes, std::string_view("\x1b[m\x1b[?25h\x1b[?1049l")})
    send_to_terminal(codes);
  tcsetattr(STDIN_FILENO, TCSANOW, &shell_settings);
}

void handle_signal(int number, void (*handler)(int), int flags) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(number, &action, nullptr);
}

void take_terminal() {
  screen_is_taken = true;
  raw();
  noecho();
  nonl();
  send_to_terminal(marks_pastes);
}

void give_back_terminal() {
  send_to_terminal(ignores_mouse);
  send_to_terminal(ignores_pastes);
  endwin();
  screen_is_taken = false;
}

// A terminal that this machine has no description of, as often over ssh, is taken for an xterm.
const std::string& terminal_name() {
  static const std::string name = [] {
    for (const std::string& each : {variable("TERM"), std::string("xterm-256color")}) {
      int outcome = 0;
      if (each.empty()) break;
      if (setupterm(each.c_str(), STDOUT_FILENO, &outcome) == OK) return tigetstr("cup") == nullptr ? "" : each;
    }
    return std::string();
  }();
  return name;
}

// Only the terminal's own palette and background are used, so that any theme stays readable.
short colour_of(Tone tone) { return static_cast<short>(std::max(0, std::to_underlying(tone) - 30)); }

attr_t attributes_of(const TextStyle& style) {
  return (style.bold || style.tone == Tone::strong ? A_BOLD : 0) | (style.tone == Tone::dim ? A_DIM : 0) |
         (style.italic ? A_ITALIC : 0) | (style.underline ? A_UNDERLINE : 0) | (style.reverse ? A_REVERSE : 0);
}

}  // namespace

bool has_full_screen() { return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 && !terminal_name().empty(); }

Result<std::unique_ptr<FullScreen>> FullScreen::open(const Fd& wake) {
  tcgetattr(STDIN_FILENO, &shell_settings);
  resize_descriptor = wake.get();
  // ncurses handles only the signals that it finds unhandled.
  handle_signal(
      SIGWINCH,
      [](int) {
        const int saved = errno;
        eventfd_write(resize_descriptor, 1);
        errno = saved;
      },
      SA_RESTART);
  handle_signal(SIGTSTP, SIG_IGN, 0);
  if (newterm(terminal_name().c_str(), stdout, stdin) == nullptr)
    return fail("cannot draw on a terminal of the type {}; use --no-tui", terminal_name());
  for (const int number : fatal_signals) {
    handle_signal(
        number,
        [](int received) {
          give_back_in_haste();
          std::ignore = raise(received);
        },
        static_cast<int>(SA_RESETHAND));
  }
  before_forced_exit(give_back_in_haste);
  auto screen = std::make_unique<FullScreen>();
  take_terminal();
  // Else it would break off a frame whenever a key is waiting.
  typeahead(-1);
  idlok(stdscr, true);
  screen->colours_ = variable("NO_COLOR").empty() && has_colors() && start_color() == OK && use_default_colors() == OK;
  for (short colour = 1; screen->colours_ && colour < 8; ++colour) init_pair(colour, colour, -1);
  return screen;
}

FullScreen::~FullScreen() {
  give_back_terminal();
  handle_signal(SIGWINCH, SIG_DFL, 0);
  handle_signal(SIGTSTP, SIG_DFL, 0);
}

std::pair<int, int> FullScreen::size() {
  winsize window{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_row > 0 && window.ws_col > 0;
  if (known && is_term_resized(window.ws_row, window.ws_col)) {
    resize_term(window.ws_row, window.ws_col);
    forget();
  }
  return {COLS, LINES};
}

void FullScreen::draw(const Panel& frame) {
  werase(stdscr);
  for (int row = 0; row < std::ssize(frame.rows); ++row) {
    wmove(stdscr, row, 0);
    int room = COLS;
    for (const auto& [text, style] : frame.rows[row]) {
      std::wstring characters = drawn_characters(text);
      characters.erase(std::ranges::find_if(characters, [&](wchar_t each) { return (room -= wcwidth(each)) < 0; }),
                       characters.end());
      wattr_set(stdscr, attributes_of(style), colours_ ? colour_of(style.tone) : short{0}, nullptr);
      waddwstr(stdscr, characters.c_str());
    }
  }
  wattr_set(stdscr, A_NORMAL, 0, nullptr);
  const bool has_cursor = frame.cursor && wmove(stdscr, frame.cursor->row, frame.cursor->column) == OK;
  if (std::exchange(shows_cursor_, has_cursor) != has_cursor) curs_set(has_cursor ? 1 : 0);
  wrefresh(stdscr);
}

void FullScreen::forget() { clearok(curscr, true); }

void FullScreen::report_wheel(bool reports) {
  if (std::exchange(reports_wheel_, reports) != reports) send_to_terminal(reports ? reports_mouse : ignores_mouse);
}

void FullScreen::suspend() {
  give_back_terminal();
  reports_wheel_ = false;
  handle_signal(SIGTSTP, SIG_DFL, 0);
  kill(0, SIGTSTP);
  handle_signal(SIGTSTP, SIG_IGN, 0);
  take_terminal();
}

}  // namespace korun::tui
