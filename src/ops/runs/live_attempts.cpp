#include "ops/runs/live_attempts.hpp"

#include "journal/live_log.hpp"
#include "journal/remarks.hpp"
#include "run/queue/claim.hpp"

namespace korun::ops {
namespace {

LiveAttempt read_live_attempt(std::string_view text) {
  LiveAttempt attempt;
  for (const auto each : split_lines(text)) {
    const Json line = parse_json(each, "").value_or(Json());
    if (line.contains("ticket")) {
      attempt = {text_at(line, "ticket"), text_at(line, "name"), text_at(line, "lane"),
                 static_cast<int>(number_at(line, "number")), text_at(line, "started_at")};
    }
    if (line.contains("progress")) attempt.progress = journal::one_line(text_at(line, "progress"));
    if (line.contains("starts_line") && !attempt.output.empty() && !attempt.output.ends_with('\n'))
      attempt.output += '\n';
    attempt.output += text_at(line, "text");
  }
  attempt.output = printable(attempt.output);
  return attempt;
}

}  // namespace

Result<std::vector<LiveAttempt>> live_attempts(const project::Caller& caller) {
  const Path folder = journal::live_attempts_folder(tickets::find_project(caller.folder).value_or(caller.folder));
  std::vector<LiveAttempt> attempts;
  for (const auto& name : names_in(folder)) {
    if (!name.ends_with(".jsonl")) continue;
    LiveAttempt attempt = read_live_attempt(read_file(folder / name).value_or(""));
    // A runner that was killed leaves its file behind.
    if (TRY(queue::is_claimed(folder.parent_path(), attempt.ticket))) attempts.push_back(std::move(attempt));
  }
  std::ranges::sort(attempts, {}, &LiveAttempt::started_at);
  return attempts;
}

}  // namespace korun::ops
