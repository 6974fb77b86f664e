#include "ops/changes/verify_formats.hpp"

#include "config/version.hpp"
#include "ops/changes/show_text.hpp"
#include "run/lanes/excerpts.hpp"
#include "util/formats/sarif.hpp"

namespace korun::ops {
namespace {

// Names of files and tests come from the change, and must not become links, mentions or markup.
std::string as_code_span(std::string_view text) {
  return "`" + replace_all(replace_all(journal::one_line(text), "`", "'"), "|", "\\|") + "`";
}

}  // namespace

std::string verified_as_text(const VerifiedChange& change, const TextLayout& layout) {
  const Verdict& verdict = change.candidate.verdict;
  const std::string head = fmt::format("{}: {}", name_of(verdict.decision()), journal::one_line(change.subject));
  return layout.paint(Tone::strong, head) + "\n" + evidence_text(change.candidate, "Evidence", layout);
}

Json verified_as_json(const VerifiedChange& change) {
  const Candidate& candidate = change.candidate;
  const Verdict& verdict = candidate.verdict;
  return {{"verdict", name_of(verdict.decision())},
          {"code", name_of(verdict.code)},
          {"reason", verdict.reason},
          {"detail", verdict.detail},
          {"proof", encode(verdict.proof)},
          {"files", change.files},
          {"gates", gate_summaries_to_json(candidate.gates)},
          {"pieces", encode(candidate.pieces)}};
}

std::string verified_as_markdown(const VerifiedChange& change) {
  const Candidate& candidate = change.candidate;
  const Verdict& verdict = candidate.verdict;
  std::string text = fmt::format("## korun verify: {} ({})\n\n{}", name_of(verdict.decision()), name_of(verdict.code),
                                 lanes::fenced(printable(verdict.reason)));
  if (verdict.decision() == Decision::refused && !verdict.detail.empty())
    text += "\n" + lanes::fenced(printable(verdict.detail));
  Pieces pieces = candidate.pieces;
  std::ranges::stable_sort(pieces, {}, &Piece::status);
  if (!pieces.empty()) text += "\n| Piece | It is | Why |\n|---|---|---|\n";
  for (const auto& piece : pieces) {
    const char* stress = piece.status == Piece::Status::unaccounted ? "**" : "";
    text += fmt::format("| {0} | {1}{2}{1} | {3} |\n", as_code_span(piece.place()), stress, name_of(piece.status),
                        as_code_span(piece.reason));
  }
  if (!candidate.gates.empty()) text += "\n| Gate | Run | Result |\n|---|---|---|\n";
  for (const auto& [gate, run, result] : candidate.gates)
    text += fmt::format("| {} | {} | {} |\n", as_code_span(gate), run, as_code_span(result));
  return text;
}

Json verified_as_sarif(const VerifiedChange& change) {
  const Verdict& verdict = change.candidate.verdict;
  const auto line_or_top = [](std::size_t line) { return std::max<std::size_t>(line, 1); };
  std::vector<SarifResult> results;
  if (!verdict.is_done() && verdict.code != VerdictCode::unaccounted) {
    // GitHub shows no result that lacks a place.
    const std::string& file = verdict.file.empty() && !change.files.empty() ? change.files[0] : verdict.file;
    results.push_back({std::string(name_of(verdict.code)),
                       verdict.decision() == Decision::refused ? "error" : "warning",
                       verdict.reason,
                       change.prefix + file,
                       {{"startLine", line_or_top(verdict.line)}}});
  }
  for (const auto& piece : change.candidate.pieces) {
    if (piece.status != Piece::Status::unaccounted) continue;
    const auto [first, last] =
        piece.added.first > 0 ? piece.added : Piece::Lines{piece.removed.first, piece.removed.first};
    results.push_back({"unaccounted",
                       "warning",
                       fmt::format("Nothing proves {}: {}", piece.place(), piece.reason),
                       change.prefix + piece.file,
                       {{"startLine", line_or_top(first)}, {"endLine", line_or_top(last)}}});
  }
  return sarif_log("korun verify", config::korun_version(), results);
}

}  // namespace korun::ops
