#include "compat/koru/stdio_events.hpp"

#include "util/core/hash.hpp"
#include "util/core/time.hpp"

namespace korun::compat {
namespace {

// Empty for an event that people need not see.
std::string loop_event_in_words(const std::string& type, const Json& payload) {
  const auto listed = [&](const char* key) { return join(strings_at(payload, key), ", "); };
  if (type == "SessionStarted") return fmt::format("AUTO: working in {}; Ctrl-C stops", text_at(payload, "project"));
  if (type == "StepFailed") return fmt::format("ERROR: {}: {}", text_at(payload, "step"), text_at(payload, "error"));
  if (type == "ScanSkipped") return "SCAN: skipped, " + text_at(payload, "reason");
  if (type == "QueueIteration" && !(payload["completed"].empty() && payload["failed"].empty()))
    return "QUEUE: " + text_at(payload, "summary");
  if (type.starts_with("PostRunVerify") && payload["failed_count"] == 0)
    return "VERIFY: passed for " + count_of(payload["ticket_count"], "ticket");
  if (type == "WupHealthChanged" && payload["status"] == "failed") return "WUP: failing: " + listed("failing_services");
  if (type == "DiagnosticsCompleted" && payload["status"] == "failed")
    return "DIAGNOSTICS: failing: " + listed("failed");
  if (type == "DiagnosticsCompleted" && payload["status"] == "ok")
    return payload["passed"].empty() ? "DIAGNOSTICS: none of their tools is installed and switched on"
                                     : "DIAGNOSTICS: passed: " + listed("passed");
  if (type == "AutopilotDecision" && !text_at(payload, "message").empty())
    return fmt::format("IDE: {}: {}", text_at(payload, "decision"), text_at(payload, "message"));
  if (type == "AutonomousStopped")
    return fmt::format("AUTO: stopped after {} ({})", count_of(payload["cycle"], "cycle"), text_at(payload, "reason"));
  if (type != "Sleeping") return "";
  if (payload["queue_status"] == "disabled") return "IDLE: the topology has the queue switched off";
  if (payload["queue_status"] != "idle" && payload["queue_status"] != "waiting_input")
    return "IDLE: the queue cannot go on; waking on any change";
  const std::string waiting = text_at(payload, "waiting_ticket");
  return fmt::format("IDLE: {}; waking on any change",
                     waiting.empty() ? "nothing to do" : waiting + " waits for a person or an agent");
}

}  // namespace

StdioEventFormatter::StdioEventFormatter(std::map<std::string, std::string> commands)
    : commands_(std::move(commands)), correlation_id_(random_hex(16)) {
  for (const std::size_t place : {20, 16, 12, 8}) correlation_id_.insert(place, "-");
}

StdioEvent StdioEventFormatter::format(const std::string& type, const Json& payload) {
  const std::string time = iso_time(now());
  StdioEvent event;
  event.json = {{"type", type},
                {"schema_version", "1.0"},
                {"ts", time.substr(0, 19) + "Z"},
                {"correlation_id", correlation_id_},
                {"payload", payload}};
  if (commands_.contains(type)) event.json["command"] = commands_.at(type);
  if (type == "QueueIteration" && !payload["completed"].empty()) said_.clear();
  if (const std::string words = loop_event_in_words(type, payload); !words.empty() && said_.insert(words).second)
    event.line = fmt::format("[{}] koru ▸ {}\n", time.substr(11, 8), printable(words));
  return event;
}

}  // namespace korun::compat
