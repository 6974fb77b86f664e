#include "ops/changes/show_text.hpp"

#include "tickets/transitions.hpp"

namespace korun::ops {
namespace {

std::string titled(const TextLayout& layout, std::string_view title, const std::string& body) {
  return trim(body).empty() ? "" : fmt::format("\n{}\n{}", layout.paint(Tone::strong, title), body);
}

std::string indented(std::string_view text) { return "  " + replace_all(printable(trim(text)), "\n", "\n  ") + "\n"; }

std::string attempt_lines(const TicketDetails& details, const TextLayout& layout) {
  std::vector<Strings> rows;
  std::size_t number = 0;
  for (const auto& attempt : details.history.attempts) {
    const std::size_t count = attempt.candidates.size();
    const std::string numbers = count == 0   ? "-"
                                : count == 1 ? std::to_string(number + 1)
                                             : fmt::format("{}-{}", number + 1, number + count);
    number += count;
    std::string spent = format_duration(from_seconds(attempt.spend.seconds));
    if (attempt.spend.tokens > 0) spent += fmt::format(", {} tokens", attempt.spend.tokens);
    rows.push_back({numbers, journal::one_line(attempt.lane + " " + attempt.model), layout.paint(Tone::dim, spent),
                    std::string(name_of(attempt.outcome)), journal::one_line(attempt.reason)});
  }
  return columns(rows, "  ");
}

std::string evidence_lines(const Candidate& candidate) {
  std::vector<Strings> rows;
  if (candidate.verdict.is_judged()) {
    rows.push_back(
        {"verdict", std::string(name_of(candidate.verdict.decision())), journal::one_line(candidate.verdict.reason)});
    rows.push_back({"code", std::string(name_of(candidate.verdict.code))});
  }
  if (candidate.verdict.proof) rows.push_back({"proof", std::string(name_of(*candidate.verdict.proof))});
  if (!candidate.opinion.empty()) rows.push_back({"opinion", journal::one_line(candidate.opinion)});
  std::string last_gate;
  for (const auto& [gate, run, text] : candidate.gates)
    rows.push_back({std::exchange(last_gate, gate) == gate ? "" : journal::one_line(gate), journal::one_line(run),
                    journal::one_line(text)});
  return columns(rows, "  ");
}

// Those that a person should read come first.
std::string piece_lines(Pieces pieces) {
  std::ranges::stable_sort(pieces, {}, &Piece::status);
  std::vector<Strings> rows;
  for (const auto& piece : pieces)
    rows.push_back(
        {std::string(name_of(piece.status)), journal::one_line(piece.place()), journal::one_line(piece.reason)});
  return columns(rows, "  ");
}

}  // namespace

std::string evidence_text(const Candidate& candidate, std::string_view title, const TextLayout& layout) {
  const bool repeats_pieces = candidate.verdict.code == VerdictCode::unaccounted;
  return titled(layout, title, evidence_lines(candidate)) + titled(layout, "Pieces", piece_lines(candidate.pieces)) +
         titled(layout, "Failures", indented(repeats_pieces ? "" : candidate.verdict.detail));
}

std::string details_text(const TicketDetails& details, const TextLayout& layout) {
  const tickets::Ticket& ticket = details.ticket;
  const bool asks = ticket.execution.state == "waiting_input";
  std::string text = fmt::format("{}  {}  {}\n", layout.paint(Tone::strong, journal::one_line(ticket.id)),
                                 asks ? "asking" : tickets::name_of(ticket.status), journal::one_line(ticket.name));
  if (ticket.description != ticket.name)
    text += titled(layout, "Ticket", indented(head_and_tail(ticket.description, 1200)));
  if (asks) text += titled(layout, "Question", indented(ticket.inputs.prompt));
  if (details.history.attempts.empty())
    text += titled(layout, "Result", indented(receipt_in(ticket.outputs.result).reason));
  if (details.history.attempts.empty()) text += titled(layout, "Last error", indented(ticket.execution.last_error));
  for (const char* key : {"output", "stdout", "answer"})
    text += titled(layout, "Output", indented(text_at(ticket.outputs.result, key)));
  if (!tickets::is_for_lanes(ticket) && details.number == 0) return text;
  text += titled(layout, "Attempts", attempt_lines(details, layout));
  text += titled(layout, "Waived gates", indented(join(receipt_in(ticket.outputs.result).waived, ", ")));
  if (!details.stored)
    return text + (details.number == 0 ? "\nNo lane has made a change for it.\n"
                                       : "\nThat change is not stored on this machine.\n");
  const Candidate& candidate = details.stored->candidate;
  text += evidence_text(candidate, fmt::format("Evidence for candidate {}", details.number), layout);
  text += titled(layout, "The lane's last words", indented(head_and_tail(candidate.output, 1000)));
  return text + titled(layout, "Diff", layout.paint_diff(details.diff));
}

std::string report_text(const std::vector<LaneFigures>& all, const TextLayout& layout) {
  if (all.empty()) return "No lane has made an attempt yet.\n";
  const auto spent = [](const Spend& spend) {
    return fmt::format("{}, {} tokens, cost {:.4g}", format_duration(from_seconds(spend.seconds)), spend.tokens,
                       spend.cost);
  };
  std::string text;
  for (const auto& each : all) {
    Strings refusals;
    for (const auto& [code, count] : each.refusals)
      refusals.push_back(fmt::format("{} {}", count, journal::one_line(code)));
    std::vector<Strings> rows = {
        {"verified", fmt::format("{} in {}", count_of(each.verified, "ticket"), count_of(each.attempts, "attempt"))}};
    if (each.review + each.accepted > 0)
      rows.push_back(
          {"review", fmt::format("{}, of which you accepted {}", each.review + each.accepted, each.accepted)});
    if (!refusals.empty()) rows.push_back({"refused", join(refusals, ", ")});
    rows.push_back({"in all", spent(each.spend)});
    if (each.verified > 0) rows.push_back({"per verified", spent(per_verified(each))});
    text += titled(layout,
                   journal::one_line(each.model.empty() ? each.lane : fmt::format("{} ({})", each.lane, each.model)),
                   columns(rows, "  "));
  }
  return text.substr(1);
}

}  // namespace korun::ops
