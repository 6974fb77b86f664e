#include "app/live_attempts.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "app/remarks.hpp"
#include "base/hash.hpp"
#include "base/time.hpp"
#include "config/state_folder.hpp"
#include "loop/claim.hpp"

// An attempt's file has a line of JSON for its start, and one for each later event.
namespace korun {
namespace {

constexpr off_t largest_live_file = off_t{256} << 10U;

Json live_line_of(const Event& event) {
  if (event.kind == "progress") return {{"progress", text_at(event.data, "text")}};
  if (event.kind == "agent.text" || event.kind == "agent.log") return {{"text", text_at(event.data, "text")}};
  std::string text;
  for (const auto& line : remark_lines(event)) text += line + "\n";
  return text.empty() ? Json() : Json{{"text", text}, {"starts_line", true}};
}

Result<> add_live_line(const Path& path, const Json& line) {
  const Fd file = TRY(open_file(path, O_WRONLY | O_APPEND));
  TRY(write_all(file, path, dump_json(line) + "\n"));
  if (lseek(file.get(), 0, SEEK_END) < largest_live_file) return {};
  const std::string text = TRY(read_file(path));
  const std::string start = text.substr(0, text.find('\n'));
  return write_file(path, start + text.substr(text.find('\n', text.size() - (largest_live_file / 4))),
                    Durability::cached);
}

LiveAttempt read_live_attempt(std::string_view text) {
  LiveAttempt attempt;
  for (const auto each : split_lines(text)) {
    const Json line = parse_json(each, "").value_or(Json());
    if (line.contains("ticket")) {
      attempt = {text_at(line, "ticket"), text_at(line, "name"), text_at(line, "lane"),
                 static_cast<int>(number_at(line, "number")), text_at(line, "started_at")};
    }
    if (line.contains("progress")) attempt.progress = one_line(text_at(line, "progress"));
    if (line.contains("starts_line") && !attempt.output.empty() && !attempt.output.ends_with('\n'))
      attempt.output += '\n';
    attempt.output += text_at(line, "text");
  }
  attempt.output = printable(attempt.output);
  return attempt;
}

}  // namespace

Path live_attempts_folder(const Path& project) { return state_folder_of(project) / "live"; }

void note_live_event(const Path& folder, const Event& event) {
  if (event.ticket.empty() || event.kind == "control.command") return;
  const Path path = folder / (sha256_hex(event.ticket).substr(0, 16) + ".jsonl");
  if (event.kind == "ticket.settled") {
    unlink(path.c_str());
  } else if (event.kind == "attempt.started" && is_folder(folder.parent_path())) {
    Json start = event.data;
    start.update({{"ticket", event.ticket}, {"started_at", iso_time(now())}});
    std::ignore = write_file(path, dump_json(start) + "\n", Durability::cached);
  } else if (const Json line = live_line_of(event); !line.is_null()) {
    std::ignore = add_live_line(path, line);
  }
}

Result<std::vector<LiveAttempt>> live_attempts(const Caller& caller) {
  const Path folder = live_attempts_folder(find_project(caller.folder).value_or(caller.folder));
  std::vector<LiveAttempt> attempts;
  for (const auto& name : names_in(folder)) {
    if (!name.ends_with(".jsonl")) continue;
    LiveAttempt attempt = read_live_attempt(read_file(folder / name).value_or(""));
    // A runner that was killed leaves its file behind.
    if (TRY(is_claimed(folder.parent_path(), attempt.ticket))) attempts.push_back(std::move(attempt));
  }
  std::ranges::sort(attempts, {}, &LiveAttempt::started_at);
  return attempts;
}

}  // namespace korun
