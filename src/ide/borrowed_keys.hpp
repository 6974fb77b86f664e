#pragma once

#include <stop_token>

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace korun::ide {

// Puts characters on X11's unused key codes while they are typed. xdotool does so only for the moment of one key, and a
// program that is slow to read that key loses the character.
class BorrowedKeys {
 public:
  BorrowedKeys() = default;
  BorrowedKeys(const BorrowedKeys&) = delete;
  ~BorrowedKeys() { give_back(); }

  // For each character of `text`, which is UTF-8. An error if xmodmap is missing, or too few codes are unused.
  Result<> borrow_for(std::string_view text, const std::stop_token& stop);

 private:
  void give_back();

  Strings unused_;
  Strings symbols_;  // on the first of those
};

}  // namespace korun::ide
