#pragma once

#include "util/os/environment.hpp"

namespace korun {

// 1, true, yes and on, or their opposites, in any letter case. Empty for any other text.
inline std::optional<bool> parse_switch(std::string_view text) {
  const std::string word = lower(trim(text));
  if (word == "1" || word == "true" || word == "yes" || word == "on") return true;
  if (word == "0" || word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

inline bool switch_variable(const std::string& name, bool usual) {
  return parse_switch(variable(name)).value_or(usual);
}

}  // namespace korun
