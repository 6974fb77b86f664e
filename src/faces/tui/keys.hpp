#pragma once

#include "util/core/text.hpp"
#include "util/core/time.hpp"

namespace korun::tui {

struct Keystroke {
  // "text" for one typed character, "paste", or a key such as "enter", "ctrl+left", "shift+tab" or "wheel-up".
  std::string name;
  std::string text;  // printable
};

// Turns a terminal's bytes into keys. A sequence that it does not know gives none.
class KeyDecoder {
 public:
  // A key that is not yet whole is kept for the next call.
  std::vector<Keystroke> feed(std::string_view bytes);
  // How long to wait for the rest of such a key before calling give_up; empty if there is none.
  std::optional<Duration> patience() const;
  std::vector<Keystroke> give_up();

 private:
  std::string pending_;
};

}  // namespace korun::tui
