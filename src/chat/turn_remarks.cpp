#include "chat/turn_remarks.hpp"

namespace korun::chat {

bool has_verdict(const TurnResult& result) {
  const Verdict& verdict = result.candidate.verdict;
  return verdict.is_judged() && verdict.code != VerdictCode::empty;
}

std::vector<Remark> remarks_on(const TurnResult& result, const TurnRequest& request) {
  std::vector<Remark> remarks;
  const auto add = [&](Tone tone, std::string_view label, const std::string& text = "") {
    remarks.push_back(journal::labelled(tone, label, journal::one_line(text)));
  };
  const Verdict& verdict = result.candidate.verdict;
  for (const auto line : split_lines(result.failures)) add(Tone::plain, line);
  if (!result.end.finished) add(Tone::caution, "Stopped:", result.end.summary);
  if (!result.end.question.empty()) add(Tone::caution, "It asks:", result.end.question);
  if (has_verdict(result)) {
    if (verdict.is_done()) add(Tone::good, "✓ Verified:", verdict.reason);
    if (verdict.decision() == Decision::review) add(Tone::caution, "? Not verified:", verdict.reason);
    if (verdict.decision() == Decision::refused) add(Tone::bad, "✗ Failed:", verdict.reason);
  } else if (!request.concern.command.empty() && !result.has_target) {
    add(Tone::good, "✓ Nothing fails.");
  } else if (request.mode == config::Mode::edit && result.failures.empty() && result.files.empty()) {
    add(Tone::dim, "No file was changed.");
  }
  if (!result.files.empty()) {
    add(Tone::plain, fmt::format("Changed {}. `{}` takes it back.", journal::describe_change({.files = result.files}),
                                 request.undo));
  }
  for (const auto& command : result.candidate.install) add(Tone::plain, "Its dependencies changed; run:", command);
  return remarks;
}

std::string describe_undo_or_redo(land::Direction direction, const std::string& title, const Strings& files,
                                  std::string_view command_prefix) {
  const bool undid = direction == land::Direction::undo;
  return fmt::format("{} \"{}\": {}. `{}{}` reverses that.", undid ? "Undid" : "Redid", title,
                     journal::describe_change({.files = files}), command_prefix, undid ? "redo" : "undo");
}

}  // namespace korun::chat
