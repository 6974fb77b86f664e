#include "journal/remarks.hpp"

#include "domain/event_codec.hpp"
#include "util/core/time.hpp"

namespace korun::journal {
namespace {

std::vector<Remark> gate_remarks(const events::GatesRun& run) {
  std::vector<Remark> rows;
  rows.reserve(run.gates.size() + 2);
  for (const auto& gate : run.gates) {
    rows.push_back({{Tone::plain, "  " + one_line(gate.name)},
                    {Tone::dim, one_line(gate.tool)},
                    {gate.red ? Tone::bad : Tone::good, one_line(gate.summary)},
                    {Tone::dim, format_duration(from_seconds(gate.seconds))}});
  }
  for (std::size_t column = 0; column < 3; ++column) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, display_width(row[column].text));
    for (auto& row : rows) row[column].text.append(width + 2 - display_width(row[column].text), ' ');
  }
  if (rows.empty()) {
    rows.push_back(
        {{Tone::plain,
          "  none found, so nothing can be proved. Add tests, or name a command under gates in koru.yaml."}});
  }
  rows.insert(rows.begin(), labelled(Tone::strong, run.sandbox ? "Gates" : "Gates (sandbox off)"));
  return rows;
}

std::vector<Remark> lane_remarks(const events::LanesChosen& chosen) {
  Strings names;
  for (const auto& [name, model] : chosen.lanes)
    names.push_back(one_line(name) + (model.empty() ? "" : " (" + one_line(model) + ")"));
  return {labelled(Tone::strong, "Lanes"), {{Tone::plain, "  " + join(names, ", then ")}}, {}};
}

Remark agent_remark(const Event& event, bool details) {
  const auto dim = [](std::string text) { return Remark{{Tone::dim, std::move(text)}}; };
  if (const auto* said = event.as<events::ChatRemark>()) {
    Remark remark = said->phrases;
    for (auto& phrase : remark) phrase.text = printable(phrase.text);
    return remark;
  }
  if (const auto* call = event.as<events::ToolCalled>()) return dim("· " + one_line(call->summary));
  if (const auto* refused = event.as<events::AgentRefused>())
    return labelled(Tone::caution, "Not yet:", one_line(refused->reason));
  if (const auto* answer = event.as<events::ToolAnswered>(); answer != nullptr && (details || !answer->ok))
    return dim("  " + one_line(answer->summary));
  if (const auto* compacted = event.as<events::AgentCompacted>())
    return dim(fmt::format("· shortened the conversation from {} to {} tokens", compacted->before, compacted->after));
  if (const auto* usage = event.as<events::AgentUsage>(); usage != nullptr && details)
    return dim(fmt::format("  {} tokens in ({} cached), {} out", usage->input, usage->cached, usage->output));
  return {};
}

Remark ticket_remark(const Event& event) {
  const auto line = [&](Tone tone, std::string_view word, std::string_view text) {
    return Remark{
        {Tone::strong, one_line(event.ticket)}, {tone, fmt::format("  {:<8}  ", word)}, {Tone::plain, one_line(text)}};
  };
  if (const auto* filed = event.as<events::TicketFiled>()) return line(Tone::dim, "filed", filed->name);
  if (const auto* started = event.as<events::AttemptStarted>()) {
    return line(Tone::accent, one_line(started->lane),
                started->number == 1 ? started->name : fmt::format("attempt {}", started->number));
  }
  if (const auto* ended = event.as<events::AttemptEnded>(); ended != nullptr && ended->code != VerdictCode::stopped) {
    if (ended->outcome == AttemptOutcome::refused) return line(Tone::caution, "refused", ended->reason);
    if (ended->outcome == AttemptOutcome::excused) return line(Tone::caution, "retry", ended->reason);
  }
  using enum TicketOutcome;
  const auto* settled = event.as<events::TicketSettled>();
  if (settled == nullptr || settled->how == waiting || settled->how == deferred) return {};
  if (settled->how == completed || settled->how == obsolete) return line(Tone::good, "closed", settled->reason);
  const Tone tone = settled->how == landed ? Tone::good : settled->how == blocked ? Tone::bad : Tone::caution;
  return line(tone, name_of(settled->how), settled->reason);
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line = printable(trim(text));
  std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  return line;
}

std::string describe_change(const Receipt& receipt) {
  Strings files = receipt.files;
  if (files.size() > 4) {
    files[3] = fmt::format("{} more", files.size() - 3);
    files.resize(4);
  }
  std::string text = files.empty() ? "no file" : join(files, ", ");
  if (!receipt.branch.empty()) text += " on the branch " + receipt.branch;
  if (!receipt.commit.empty() && receipt.branch.empty()) text += " in commit " + receipt.commit.substr(0, 10);
  if (!receipt.note.empty()) text += fmt::format(" ({})", receipt.note);
  return one_line(text);
}

Tone tone_of_diff_line(std::string_view line) {
  if (line.starts_with("@@")) return Tone::accent;
  return line.starts_with('+') ? Tone::good : line.starts_with('-') ? Tone::bad : Tone::plain;
}

Remark labelled(Tone tone, std::string_view label, std::string_view text) {
  Remark remark{{tone, printable(label)}};
  if (!text.empty()) remark.push_back({Tone::plain, " " + printable(text)});
  return remark;
}

void emit_remark(const Context& context, const Remark& remark) { context.emit(events::ChatRemark{remark}); }

std::vector<Remark> remarks_on(const Event& event, bool details) {
  if (const auto* run = event.as<events::GatesRun>()) return gate_remarks(*run);
  if (const auto* chosen = event.as<events::LanesChosen>()) return lane_remarks(*chosen);
  if (const auto* notice = event.as<events::Notice>())
    return {labelled(Tone::caution, "note:", one_line(notice->text))};
  Remark remark = is_from_agent(event) ? agent_remark(event, details) : ticket_remark(event);
  if (remark.empty()) return {};
  return {std::move(remark)};
}

Strings remark_lines(const Event& event) {
  Strings lines;
  for (const auto& remark : remarks_on(event, false)) {
    std::string line;
    for (const auto& phrase : remark) line += phrase.text;
    if (!line.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace korun::journal
