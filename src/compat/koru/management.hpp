#pragma once

#include "util/core/scope.hpp"

namespace korun::compat {

struct ManagementEvent {
  std::string tool;    // after "koru."
  std::string action;  // started, iteration, completed, failed ...
  std::string status;
  std::string message;
  std::string queue;
  Json details = Json::object();
};

// Posts it to KORU_EVENTS_URL or KORU_PLANFILE_API_URL, if one is set. A server that fails once is left alone for the
// rest of the process, and nothing else comes of it.
void post_management_event(const ManagementEvent& event, const Scope& scope);

}  // namespace korun::compat
