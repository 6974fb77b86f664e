#pragma once

#include <functional>

#include "util/secrets/secrets.hpp"

namespace korun {

// Masks text that arrives in pieces, by holding back what may be the start of a secret.
class MaskedStream {
 public:
  // `secrets` must outlive it. `show` is never given an empty text.
  MaskedStream(const Secrets& secrets, std::function<void(const std::string&)> show)
      : secrets_(&secrets), show_(std::move(show)) {}

  void add(std::string_view piece) { release(settled_with(piece), true); }
  // The same, but what it settles is dropped.
  void skip(std::string_view piece) { release(settled_with(piece), false); }
  void finish() { release(unsettled_.size(), true); }

 private:
  std::size_t settled_with(std::string_view piece) {
    constexpr std::size_t longest_word = std::size_t{256} << 10U;
    unsettled_ += piece;
    return unsettled_.size() > longest_word ? unsettled_.size() : secrets_->settled_length(unsettled_);
  }

  void release(std::size_t length, bool shows) {
    if (length > 0 && shows) show_(secrets_->mask(unsettled_.substr(0, length)));
    unsettled_.erase(0, length);
  }

  const Secrets* secrets_;
  std::function<void(const std::string&)> show_;
  std::string unsettled_;
};

}  // namespace korun
