#include "ide/daemon_records.hpp"

#include <unistd.h>

#include "config/version.hpp"
#include "ide/detection.hpp"
#include "ide/keyboard.hpp"
#include "ide/logs.hpp"
#include "util/os/environment.hpp"

namespace korun::ide {
namespace {

void keep_last(std::deque<Json>& kept, Json newest, std::size_t count) {
  kept.push_back(std::move(newest));
  if (kept.size() > count) kept.pop_front();
}

}  // namespace

Json drive_audit_fields(const Json& reply, const std::string& ide, std::size_t chars, bool submit) {
  Json fields = {{"ide", reply.value("ide", Json(ide))}, {"chars", chars}, {"submit", submit}};
  for (const char* key : {"backend", "ok", "verification", "delivered", "submitted"}) fields[key] = field(reply, key);
  if (field(reply, "ok") != true) fields["error"] = shorten(text_at(reply, "message"), 500);
  return fields;
}

void DaemonRecords::check(const Result<>& written) {
  if (!written && !std::exchange(has_warned_, true))
    context_.notice("the autopilot's logs have gaps: " + written.error().message);
}

Json DaemonRecords::cleaned(const Json& message, const Strings& keys, std::size_t size) const {
  Json kept = Json::object();
  for (const auto& key : keys) {
    const Json& value = field(message, key);
    const std::string text = setup_.secrets.mask(value.is_string() ? value.get<std::string>() : dump_json(value));
    if (value.is_string() || (value.is_structured() && (text.size() > size || text != dump_json(value)))) {
      kept[key] = head_and_tail(text, size);
    } else if (!value.is_null()) {
      kept[key] = value;
    }
  }
  return kept;
}

void DaemonRecords::audit(std::string_view event, Json fields) {
  setup_.secrets.mask_strings_in(fields);
  check(append_audit(event, fields));
  if (event != "plugin_event") context_.emit(events::AutopilotLog{std::string(event), fields});
}

void DaemonRecords::plugin_event(const Json& plugin, const Json& message) {
  Json event = {{"type", message["type"]}, {"ide", plugin["ide"]}};
  event.update(cleaned(message,
                       {"chat", "reason", "text", "length", "summary", "ok", "command", "message", "operation_trace",
                        "severity", "source"},
                       4000));
  audit("plugin_event", event);
  if (plugin.contains("workspaceFolders")) event["workspaceFolders"] = plugin["workspaceFolders"];
  check(append_chat_event(event));
}

void DaemonRecords::console_log(const Json& plugin, const Json& message) {
  if (!field(message, "message").is_string() || !field(message, "timestamp").is_string()) return;
  Json entry = cleaned(plugin, {"ide", "version"}, 200);
  entry.update(cleaned(message, {"timestamp", "message", "data"}, 1000));
  check(append_audit("console_log", entry, plugin_log_file()));
  keep_last(console_, std::move(entry), 80);
}

void DaemonRecords::rejection(const Json& plugin, const ExtensionPackage& expected, const std::string& reason) {
  const Duration interval =
      parse_duration(variable("KORU_PLUGIN_REJECTION_LOG_INTERVAL_SECONDS")).value_or(std::chrono::minutes(5));
  if (rejection_logged_.size() > 100) rejection_logged_.clear();
  Time& logged = rejection_logged_[text_at(plugin, "ide") + reason];
  const bool is_suppressed = now() < logged + interval;
  Json fields = {
      {"ide", plugin["ide"]}, {"version", field(plugin, "version")}, {"build_sha", field(plugin, "buildSha")}};
  Json shown = fields;
  shown.update({{"expected_version", expected.version},
                {"expected_build_sha", expected.build},
                {"message", reason},
                {"suppressed", is_suppressed},
                {"at", iso_time(now())}});
  keep_last(rejections_, std::move(shown), 20);
  if (is_suppressed) return;
  logged = now();
  fields.update({{"expected_plugin_version", expected.version},
                 {"expected_plugin_build_sha", expected.build},
                 {"error", reason}});
  audit("plugin_rejected", fields);
}

Json DaemonRecords::status(const Json& plugins) {
  // Reading all of /proc for each request would let one peer slow the others down.
  if (now() > ides_seen_ + std::chrono::seconds(1)) {
    ides_ = running_ides();
    ides_seen_ = now();
  }
  const Json daemon = {{"program", "korun"},
                       {"pid", getpid()},
                       {"version", config::korun_version()},
                       {"started_at", iso_time(started_)},
                       {"uptime_seconds", std::chrono::duration_cast<std::chrono::seconds>(now() - started_).count()},
                       {"project", setup_.project.string()}};
  const auto backend = keyboard_backend();
  return {{"socket", setup_.socket.string()},
          {"daemon_pid", getpid()},
          {"daemon_version", config::korun_version()},
          {"daemon", daemon},
          {"daemon_metadata", daemon},
          {"plugins", plugins},
          {"rejected_plugins", rejections_},
          {"console_logs", console_},
          {"backends", keyboard_backends()},
          {"selected_backend", backend ? Json(*backend) : Json()},
          {"ides", ides_}};
}

}  // namespace korun::ide
