#include "journal/trace_words.hpp"

#include "domain/events.hpp"
#include "util/core/pattern.hpp"

namespace korun::journal {
namespace {

constexpr auto trace_kinds = std::to_array<TraceKind>({
    {events::ControlCommand::kind, "command", "surface interface_id transport operation target replayable",
     "command surface|=control operation"},
    {"autopilot.intent", "intent", "goal target ide submit require_plugin chars", "intent goal|=intent"},
    {"autopilot.route.decision", "decision", "name chosen because transport plugin_fd cli_fd protocol",
     "decision chosen|route|transport"},
    {"autopilot.drive.requested", "action", "name transport ide submit chars", "action name|=drive"},
    {"autopilot.drive.phase", "phase", "name status transport ide", "phase name|=phase status"},
    {events::DriveVerified::kind, "verify", "name status ide delivered submitted backend",
     "verify name|=submit status|=ok"},
    {events::DriveFailed::kind, "failure", "code message verification ide delivered submitted", "failure code|=failed"},
    {events::StepFailed::kind, "blocker", "name because ide status", "blocker name|=blocked"},
    {"autonomy.next", "next", "action ide decision_kind", "next action|=next"},
    {events::CycleSummary::kind, "result", "", "result status|outcome|=result"},
    {events::AttemptStarted::kind, "", "", "action lane"},
    {events::AttemptEnded::kind, "", "", "verify outcome code"},
    {events::TicketSettled::kind, "", "", "result how"},
});

}  // namespace

const TraceKind* find_trace_kind(std::string_view kind) {
  const auto* row = std::ranges::find(trace_kinds, kind, &TraceKind::kind);
  return row == trace_kinds.end() ? nullptr : row;
}

std::string keyword_of_kind(std::string_view kind) {
  const TraceKind* row = find_trace_kind(kind);
  if (row != nullptr && !row->keyword.empty()) return std::string(row->keyword);
  std::string word = replace_all(kind.substr(kind.rfind('.') + 1), "-", "_");
  const auto is_plain = [](unsigned char letter) { return letter == '_' || std::isalnum(letter) != 0; };
  return !word.empty() && std::ranges::all_of(word, is_plain) ? word : "event";
}

std::string kind_of_keyword(std::string_view keyword) {
  const auto* row = std::ranges::find(trace_kinds, keyword, &TraceKind::keyword);
  return std::string(row == trace_kinds.end() ? keyword : row->kind);
}

std::string trace_text(const std::string& text) {
  const auto is_syntax = [](unsigned char letter) {
    return letter <= ' ' || letter == 0x7F || std::string_view(R"("=;'\)").contains(static_cast<char>(letter));
  };
  if (text.empty() || std::ranges::any_of(text, is_syntax)) return dump_json(text);
  if (std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; })) return text;
  static const Pattern wide_space(
      R"(\xC2[\x85\xA0]|\xE1\x9A\x80|\xE2\x80[\x80-\x8A\xA8\xA9\xAF]|\xE2\x81\x9F|\xE3\x80\x80)");
  return wide_space.found_in(text) || printable(text) != text ? dump_json(text) : text;
}

std::string trace_value(const Json& value) {
  if (value.is_string()) return trace_text(value.get_ref<const std::string&>());
  return value.is_structured() ? shell_quote(dump_json(value)) : dump_json(value);
}

}  // namespace korun::journal
