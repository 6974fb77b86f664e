#include "journal/remarks.hpp"

#include "util/core/time.hpp"

namespace korun {
namespace {

std::string line_at(const Json& data, std::string_view key) { return one_line(text_at(data, key)); }

std::vector<Remark> gate_remarks(const Json& data) {
  std::vector<Remark> rows;
  for (const auto& gate : field(data, "gates")) {
    rows.push_back({{Tone::plain, "  " + line_at(gate, "name")},
                    {Tone::dim, line_at(gate, "tool")},
                    {field(gate, "red") == true ? Tone::bad : Tone::good, line_at(gate, "summary")},
                    {Tone::dim, format_duration(from_seconds(number_at(gate, "seconds")))}});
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
  rows.insert(rows.begin(), labelled(Tone::strong, field(data, "sandbox") == true ? "Gates" : "Gates (sandbox off)"));
  return rows;
}

std::vector<Remark> lane_remarks(const Json& data) {
  Strings names;
  for (const auto& lane : field(data, "lanes")) {
    const std::string model = line_at(lane, "model");
    names.push_back(line_at(lane, "name") + (model.empty() ? "" : " (" + model + ")"));
  }
  return {labelled(Tone::strong, "Lanes"), {{Tone::plain, "  " + join(names, ", then ")}}, {}};
}

Remark agent_remark(const Event& event, bool details) {
  const Json& data = event.data;
  const auto dim = [](std::string text) { return Remark{{Tone::dim, std::move(text)}}; };
  if (event.kind == "agent.remark") {
    Remark remark;
    for (const auto& phrase : field(data, "phrases"))
      remark.push_back({static_cast<Tone>(number_at(phrase, "tone")), printable(text_at(phrase, "text"))});
    return remark;
  }
  if (event.kind == "agent.call") return dim("· " + line_at(data, "summary"));
  if (event.kind == "agent.refused") return labelled(Tone::caution, "Not yet:", line_at(data, "reason"));
  if (event.kind == "agent.result" && (details || field(data, "ok") == false))
    return dim("  " + line_at(data, "summary"));
  if (event.kind == "agent.compacted") {
    return dim(fmt::format("· shortened the conversation from {} to {} tokens", number_at(data, "before"),
                           number_at(data, "after")));
  }
  if (event.kind != "agent.usage" || !details) return {};
  return dim(fmt::format("  {} tokens in ({} cached), {} out", number_at(data, "input"), number_at(data, "cached"),
                         number_at(data, "output")));
}

Remark ticket_remark(const Event& event) {
  const Json& data = event.data;
  const auto line = [&](Tone tone, std::string_view word, const std::string& text) {
    return Remark{{Tone::strong, one_line(event.ticket)}, {tone, fmt::format("  {:<8}  ", word)}, {Tone::plain, text}};
  };
  if (event.kind == "ticket.filed") return line(Tone::dim, "filed", line_at(data, "name"));
  if (event.kind == "attempt.started") {
    const int number = static_cast<int>(number_at(data, "number"));
    return line(Tone::accent, line_at(data, "lane"),
                number == 1 ? line_at(data, "name") : fmt::format("attempt {}", number));
  }
  const std::string outcome = line_at(data, "outcome");
  if (event.kind == "attempt.ended" && (outcome == "refused" || outcome == "excused")) {
    if (line_at(data, "code") == "stopped") return {};
    return line(Tone::caution, outcome == "refused" ? "refused" : "retry", line_at(data, "reason"));
  }
  const std::string how = line_at(data, "how");
  if (event.kind != "ticket.settled" || how == "waiting" || how == "deferred") return {};
  if (how == "landed") return line(Tone::good, how, line_at(data, "reason"));
  if (how == "completed" || how == "obsolete") return line(Tone::good, "closed", line_at(data, "reason"));
  return line(how == "blocked" ? Tone::bad : Tone::caution, how, line_at(data, "reason"));
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line = printable(trim(text));
  std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  return line;
}

std::string describe_change(const Json& receipt) {
  Strings files = strings_at(receipt, "files");
  if (files.size() > 4) {
    files[3] = fmt::format("{} more", files.size() - 3);
    files.resize(4);
  }
  std::string text = files.empty() ? "no file" : join(files, ", ");
  if (receipt.contains("branch")) text += " on the branch " + text_at(receipt, "branch");
  if (receipt.contains("commit") && !receipt.contains("branch"))
    text += " in commit " + text_at(receipt, "commit").substr(0, 10);
  if (receipt.contains("note")) text += fmt::format(" ({})", text_at(receipt, "note"));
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

void emit_remark(const Context& context, const Remark& remark) {
  Json phrases = Json::array();
  for (const auto& [tone, text] : remark) phrases.push_back({{"tone", std::to_underlying(tone)}, {"text", text}});
  context.emit("agent.remark", {{"phrases", phrases}});
}

std::vector<Remark> remarks_on(const Event& event, bool details) {
  if (event.kind == "run.gates") return gate_remarks(event.data);
  if (event.kind == "run.lanes") return lane_remarks(event.data);
  if (event.kind == "notice") return {labelled(Tone::caution, "note:", line_at(event.data, "text"))};
  Remark remark = event.kind.starts_with("agent.") ? agent_remark(event, details) : ticket_remark(event);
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

}  // namespace korun
