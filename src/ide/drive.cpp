#include "ide/drive.hpp"

#include "ide/ide_table.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::ide {
namespace {

constexpr std::size_t largest_relayed_ack = std::size_t{48} << 10U;

std::string verification_of(const Json& ack, const DriveRequest& request, const IdeRow* ide) {
  if (field(ack, "ok") != true) return "plugin_error";
  if (!request.submit) return "plugin_ack";
  const Json& trace = field(ack, "operation_trace");
  const bool was_seen = std::any_of(trace.begin(), trace.end(), [](const Json& step) {
    return text_at(step, "op") == "submit_verify" && field(step, "ok") == true;
  });
  const std::string submit = text_at(ack, "winning_submit");
  if (!was_seen && ide != nullptr && !submit.empty() && submit == ide->doubted_submit) return "submit_unverified";
  const bool has_proofs =
      !submit.empty() && !text_at(ack, "winning_focus_open").empty() && !text_at(ack, "winning_paste").empty();
  return has_proofs && field(ack, "submitted") != false && field(ack, "delivered") != false ? "strict" : "plugin_ack";
}

}  // namespace

Result<> DriveRequest::check_text() const {
  if (trim(text).empty()) return fail(Fault::bad_input, "the prompt is empty");
  if (text.size() > largest_ide_prompt)
    return fail(Fault::bad_input, "the prompt is over {} KiB; put it in a file, and name that",
                largest_ide_prompt >> 10U);
  return {};
}

Result<DriveRequest> DriveRequest::from_message(const Json& message) {
  const std::string asked = TRY(ide_id(text_at(message, "ide")));
  DriveRequest request{.text = text_at(message, "text"),
                       .ide = asked,
                       .submit = field(message, "submit") != false,
                       .require_plugin = field(message, "require_plugin") == true,
                       .strategy_hint = shorten(text_at(message, "strategy_hint"), 200),
                       .project = text_at(message, "project"),
                       .strict_version = field(message, "strict_version") == true,
                       .strict_ack = field(message, "strict_ack") == true,
                       .needs_click = field(message, "needs_click") == true};
  TRY(request.check_text());
  return request;
}

Json DriveRequest::to_json() const {
  Json fields = {{"text", text},
                 {"submit", submit},
                 {"ide", ide},
                 {"require_plugin", require_plugin},
                 {"project", project.string()},
                 {"strict_version", strict_version},
                 {"strict_ack", strict_ack},
                 {"needs_click", needs_click}};
  if (!strategy_hint.empty()) fields["strategy_hint"] = strategy_hint;
  return fields;
}

bool wants_strict_version(bool usual) {
  const std::string policy = lower(trim(variable("KORU_PLUGIN_VERSION_POLICY")));
  if (has(Strings{"protocol", "compatible", "compat"}, policy)) return false;
  return has(Strings{"strict", "fail", "fail-fast", "block"}, policy) ||
         switch_variable("KORU_STRICT_PLUGIN_VERSION", usual && policy != "warn");
}

bool wants_strict_ack(bool usual) { return switch_variable("KORU_STRICT_PLUGIN_ACK", usual); }

Duration drive_timeout() {
  return parse_duration(variable("KORU_AUTOPILOT_DRIVE_TIMEOUT_SECONDS")).value_or(std::chrono::minutes(2));
}

Json judge_plugin_ack(Json ack, const DriveRequest& request, const std::string& ide) {
  const IdeRow* row = find_ide(ide);
  const std::string verification = verification_of(ack, request, row);
  const bool is_fulfilled = verification == "strict" || (verification == "plugin_ack" && !request.submit);
  const bool is_weak = !is_fulfilled && verification == "plugin_ack";
  const bool has_failed = !is_fulfilled && !is_weak && field(ack, "delivered") != true;
  const bool lacks_proof = request.strict_ack && !is_fulfilled && verification != "plugin_error" &&
                           (row == nullptr || row->proves_submit() || field(ack, "submitted") == false);
  ack.update({{"type", "ack"},
              {"ok", verification != "plugin_error" && !lacks_proof},
              {"verification", verification},
              {"intent_status", is_fulfilled ? "fulfilled"
                                : has_failed ? "failed"
                                             : "unverified"},
              {"intent_confidence", is_fulfilled ? "strong"
                                    : is_weak    ? "weak"
                                                 : "none"}});
  if (lacks_proof) ack["message"] = "the plugin did not prove that the prompt was submitted; look at the chat";
  if (dump_json(ack).size() <= largest_relayed_ack) return ack;
  for (const char* key : {"diagnostics", "submit_attempts", "operation_trace"}) ack.erase(key);
  ack["payload_trimmed"] = true;
  return ack;
}

Json reply_by_event() {
  return {{"type", "ack"},
          {"ok", true},
          {"delivered", true},
          {"submitted", true},
          {"verification", "event_only"},
          {"intent_status", "fulfilled"},
          {"intent_confidence", "medium"}};
}

Json failed_drive(std::string_view verification, const std::string& message) {
  return {{"type", "error"}, {"ok", false}, {"message", message}, {"verification", verification}};
}

bool may_have_arrived(const Json& reply) {
  const Json& delivered = field(reply, "delivered");
  if (delivered.is_boolean()) return delivered == true;
  return field(reply, "ok") == true || text_at(reply, "verification") == "no_ack";
}

}  // namespace korun::ide
