#include "faces/cli/compat/compat_commands.hpp"
#include "faces/cli/terminal.hpp"
#include "journal/remarks.hpp"
#include "tickets/store/store.hpp"
#include "util/formats/url.hpp"
#include "util/os/environment.hpp"
#include "util/server/socket_client.hpp"

namespace korun::cli {
namespace {

// In koru's form, which scripts read.
std::string watched_line(const Json& event) {
  if (field(event, "ok") == true && event.contains("message")) return "connected: " + text_at(event, "message");
  Strings parts;
  const auto add = [&](const Json& from, const char* key, const char* prefix = "") {
    if (!text_at(from, key).empty()) parts.push_back(prefix + text_at(from, key));
  };
  add(event, "type");
  if (text_at(event, "type") == "management.event") {
    for (const char* key : {"tool", "action", "status"}) add(event, key);
    add(event, "queue", "queue=");
    add(event, "message");
  } else {
    for (const char* key : {"action", "ticket_id"}) add(event, key);
    const Json& ticket = field(event, "ticket");
    add(ticket, "name");
    for (const auto& [key, prefix] :
         {std::pair{"state", "state="}, {"assigned_to", "assigned_to="}, {"last_error", "error="}})
      add(field(ticket, "execution"), key, prefix);
  }
  return join(parts, " | ");
}

// koru's default is planfile's server. That of `korun serve` is taken if it answers.
Result<std::unique_ptr<SocketClient>> connect_to_watch(const Invocation& invocation, const std::string& url) {
  const Scope scope{invocation.stop};
  if (!url.empty()) return SocketClient::connect(url, scope);
  const Path endpoint =
      tickets::find_project(invocation.folder).value_or(invocation.folder) / ".planfile/.koru/serve-endpoint.json";
  const double port = number_at(parse_json(read_file(endpoint, 4096).value_or(""), "").value_or(Json()), "port");
  if (port > 0) {
    auto own = SocketClient::connect(
        fmt::format("ws://127.0.0.1:{}/ws?token={}", port, percent_encoded(variable("KORUN_SERVE_TOKEN"))), scope);
    if (own) return own;
  }
  auto planfile = SocketClient::connect("ws://localhost:8000/ws", scope);
  if (planfile || planfile.error().fault == Fault::cancelled) return planfile;
  return fail("{}. Start `korun serve` first, or give --ws-url.", planfile.error().message);
}

}  // namespace

CommandSpec watch_command() {
  const auto given = std::make_shared<std::pair<std::string, int>>("", INT_MAX);
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const auto client = TRY(connect_to_watch(invocation, given->first));
    for (int seen = 0; seen < given->second;) {
      const auto message = TRY(client->receive(std::chrono::hours(1)));
      if (!message) continue;
      const Json event = parse_json(*message, "").value_or(Json());
      // These only tell pages to refresh.
      if (event.contains("topics")) continue;
      write_out(journal::one_line(event.is_object() ? watched_line(event) : *message) + "\n");
      ++seen;
    }
    return 0;
  };
  return {
      "--watch",
      "Print the events of tickets as they come",
      {{"--ws-url", &given->first, "The server (default: this project's `korun serve`, else ws://localhost:8000/ws)"},
       {"--max-events", &given->second, "Stop after this many lines"}},
      run};
}

}  // namespace korun::cli
