#include "compat/koru/management.hpp"

#include <atomic>

#include "util/net/http.hpp"
#include "util/os/environment.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::compat {

void post_management_event(const ManagementEvent& event, const Scope& scope) {
  static std::atomic<bool> given_up = false;
  std::string url = variable("KORU_EVENTS_URL");
  if (const std::string api = variable("KORU_PLANFILE_API_URL"); url.empty() && !api.empty())
    url = api.substr(0, api.find_last_not_of('/') + 1) + "/events/ingest";
  if (url.empty() || given_up) return;
  Json body = {{"source", "koru"},
               {"tool", "koru." + event.tool},
               {"action", event.action},
               {"status", event.status},
               {"message", event.message},
               {"queue", event.queue.empty() ? "default" : event.queue},
               {"level", event.action == "failed" || event.status == "failed" ? "error" : "info"},
               {"details", event.details}};
  Secrets::from_environment().mask_strings_in(body);
  constexpr Duration timeout{2000};
  HttpRequest request{"POST", url, {{"content-type", "application/json"}}, dump_json(body), timeout, timeout};
  if (const std::string token = variable("KORUN_SERVE_TOKEN"); !token.empty())
    request.headers["authorization"] = "Bearer " + token;
  given_up = !send_http(request, scope).has_value();
}

}  // namespace korun::compat
