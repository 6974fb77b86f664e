#pragma once

#include "journal/remarks.hpp"

namespace korun::ops {

// What is under way, if the event tells; else empty.
inline std::string activity_in(const Event& event) {
  const auto* progress = event.as<events::Progress>();
  return progress == nullptr ? "" : journal::one_line(progress->text);
}

}  // namespace korun::ops
