#pragma once

#include <stop_token>

#include "wizard/tree.hpp"

namespace korun::cli {

// The wizard's questions, on a terminal or through a pipe. The end of input, or a stop, gives Fault::cancelled.
struct WizardPrompts {
  wizard::Languages languages;
  std::stop_token stop;

  // The option's place; none if the user wants to go back, which only `can_go_back` allows.
  Result<std::optional<std::size_t>> choose_or_back(const wizard::WizardQuestion& question, bool can_go_back) const;
  Result<std::size_t> choose(const wizard::WizardQuestion& question) const;
  Result<std::string> ask(const std::string& prompt) const;
  // False on anything but yes.
  Result<bool> agrees(const std::string& question) const;
};

}  // namespace korun::cli
