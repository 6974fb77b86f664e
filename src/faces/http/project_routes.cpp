// koru's routes that describe the server, its journal and its defaults.
#include "config/version.hpp"
#include "domain/control.hpp"
#include "faces/http/routes.hpp"
#include "ide/logs.hpp"
#include "ops/runs/live_attempts.hpp"
#include "ops/runs/loop_lock.hpp"
#include "ops/runs/replay.hpp"
#include "ops/setup/configuring.hpp"
#include "util/formats/url.hpp"
#include "util/os/environment.hpp"

namespace korun::http {
namespace {

using Given = RouteParameter::Type;

constexpr std::size_t longest_served_trace = 10'000;

Json given_or_null(const RouteCall& call, std::string_view name) { return field(call.input, name); }

WebResponse serve_state(const ServerContext& context, const RouteCall& call) {
  const Path& folder = call.caller.folder;
  const Json project = {{"path", folder.string()}, {"name", folder.filename().string()}};
  return json_reply({{"ok", true},
                     {"project", project["path"]},
                     {"name", project["name"]},
                     {"version", config::korun_version()},
                     {"may_change", call.has_token},
                     {"loop_running", ops::is_loop_running(folder)},
                     {"host", context.address.host},
                     {"port", context.address.port},
                     {"lan", !context.address.on_loopback},
                     {"urls", {context.address.base() + "/"}},
                     {"default_project", project["path"]},
                     {"projects", Json::array({project})},
                     {"queue_name", context.queue.empty() ? "default" : context.queue}});
}

Result<WebResponse> serve_trace(const RouteCall& call) {
  const std::size_t asked = call.count("limit", journal::default_trace_limit);
  const std::size_t limit = asked == 0 ? longest_served_trace : std::min(asked, longest_served_trace);
  const ops::Trace trace = TRY(ops::read_trace(
      call.caller, {call.text("corr"), call.text("ticket"), call.text("kind"), 0, limit, call.flag("commands", true)}));
  const auto records = trace.records();
  Strings compact;
  Strings dsl;
  std::ranges::transform(records, std::back_inserter(compact), journal::to_compact);
  std::ranges::transform(records, std::back_inserter(dsl), journal::to_dsl);
  const Json filters = {
      {"corr", given_or_null(call, "corr")}, {"ticket", given_or_null(call, "ticket")}, {"limit", limit}};
  return compact_reply({{"project", trace.folder.string()},
                        {"count", records.size()},
                        {"filters", filters},
                        {"path", journal::to_path(records)},
                        {"events", trace.envelopes},
                        {"compact", compact},
                        {"dsl", dsl}});
}

// What each cycle came to, and what stood in its way.
Result<WebResponse> serve_decisions(const RouteCall& call) {
  std::map<double, Json> by_sequence;
  for (const auto kind : {events::CycleSummary::kind, events::StepFailed::kind}) {
    for (const auto& envelope : TRY(ops::read_trace(call.caller, {.kind = std::string(kind)})).envelopes) {
      const journal::TraceRecord record = journal::TraceRecord::of(envelope);
      Json decision = record.data;
      decision.update({{"at", record.time}, {"cycle", field(field(envelope, "payload"), "cycle")}});
      if (kind == events::StepFailed::kind) decision["blocked_by"] = field(record.data, "name");
      by_sequence[number_at(envelope, "sequence")] = std::move(decision);
    }
  }
  Json decisions = Json::array();
  for (auto& [sequence, decision] : by_sequence) decisions.push_back(std::move(decision));
  return json_reply({{"project", call.caller.folder.string()}, {"decisions", decisions}});
}

WebResponse serve_interfaces(const RouteCall& /*call*/) {
  Json interfaces = Json::array();
  for (const auto& each : control_interfaces()) {
    interfaces.push_back({{"id", each.id},
                          {"surface", each.surface},
                          {"transport", each.transport},
                          {"authority", each.authority},
                          {"verification", {{"mode", each.verification}}}});
  }
  return json_reply({{"schema", "koru.interface-registry/v1"}, {"interfaces", interfaces}});
}

Result<WebResponse> serve_attempts(const RouteCall& call) {
  Json attempts = Json::array();
  for (const auto& each : TRY(ops::live_attempts(call.caller))) {
    attempts.push_back({{"ticket", each.ticket},
                        {"name", each.name},
                        {"lane", each.lane},
                        {"number", each.number},
                        {"started_at", each.started_at},
                        {"progress", each.progress},
                        {"output", each.output}});
  }
  return compact_reply({{"attempts", attempts}});
}

Result<WebResponse> serve_defaults(const RouteCall& call) {
  const Path file = call.caller.folder / ops::dashboard_defaults_file;
  ops::DashboardDefaults request;
  for (const char* key : {"ide", "queue_name", "serve"}) {
    if (call.input.contains(key)) request.values[key] = call.input[key];
  }
  if (call.input.contains("dotenv")) return fail(Fault::bad_input, "the server does not write .env; use an editor");
  const bool saves = call.request.method != "GET";
  if (saves) TRY(ops::change_dashboard_defaults(call.caller, request));
  const Json saved = TRY(ops::saved_dashboard_defaults(call.caller.folder));
  return json_reply(
      {{"ok", true}, {"path", file.string()}, {"exists", path_exists(file)}, {"config", saved}, {"saved", saves}});
}

WebResponse serve_variables(const RouteCall& /*call*/) {
  Json keys = Json::array();
  for (const auto& [name, value] : own_environment()) {
    if (!name.starts_with("KORU")) continue;
    keys.push_back({{"name", name}, {"env_value", is_secret_name(name) ? "<redacted>" : without_credentials(value)}});
  }
  return json_reply({{"ok", true}, {"keys", keys}});
}

Result<WebResponse> serve_plugin_logs(const RouteCall& /*call*/) {
  constexpr std::size_t most_lines = 500;
  const auto logs = TRY(ide::last_records(ide::plugin_log_file(), most_lines));
  return compact_reply({{"ok", true}, {"source", "file"}, {"logs", logs}});
}

}  // namespace

Routes project_routes(const ServerContext& context) {
  const auto health = [](const RouteCall&) {
    return json_reply({{"ok", true}, {"status", "ok"}, {"version", config::korun_version()}});
  };
  return {{"GET", "/health", "Whether the server is up", {}, health},
          {"GET", "/api/dashboard", "The server and its project", {}, std::bind_front(serve_state, context)},
          {"GET",
           "/api/observe/trace",
           "The last events of the journal that match, at most 10,000",
           {{"corr"}, {"ticket"}, {"kind"}, {"limit", Given::integer}, {"commands", Given::flag}},
           serve_trace},
          {"GET", "/api/autonomy/trace", "What the last cycles came to", {}, serve_decisions},
          {"GET", "/api/plugin-logs", "The last 500 lines of the editors' plugins", {}, serve_plugin_logs},
          {"GET", "/api/interfaces", "The ways in which korun acts", {}, serve_interfaces},
          {"GET", "/api/attempts", "Running attempts, with their output", {}, serve_attempts},
          {"GET", "/api/config", "The defaults in .koru/config.json", {}, serve_defaults},
          {"POST",
           "/api/config",
           "Change those defaults",
           {{"ide"}, {"queue_name"}, {"serve", Given::map}},
           serve_defaults},
          {"GET", "/api/env-config", "The server's KORU variables", {}, serve_variables, Route::Token::always}};
}

}  // namespace korun::http
