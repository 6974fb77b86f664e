#pragma once

#include "journal/remarks.hpp"

namespace korun {

// What is under way, if the event tells; else empty.
inline std::string activity_in(const Event& event) {
  return event.kind == "progress" ? one_line(text_at(event.data, "text")) : "";
}

}  // namespace korun
