#include "journal/live_log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "config/state_folder.hpp"
#include "domain/event_codec.hpp"
#include "journal/remarks.hpp"
#include "util/core/hash.hpp"
#include "util/core/time.hpp"

namespace korun::journal {
namespace {

constexpr off_t largest_live_file = off_t{256} << 10U;

Json live_line_of(const Event& event) {
  if (const auto* progress = event.as<events::Progress>()) return {{"progress", progress->text}};
  if (const auto* prose = event.as<events::AgentText>()) return {{"text", prose->text}};
  if (const auto* log = event.as<events::AgentLog>()) return {{"text", log->text}};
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

}  // namespace

Path live_attempts_folder(const Path& project) { return config::state_folder_of(project) / "live"; }

void note_live_event(const Path& folder, const Event& event) {
  if (event.ticket.empty() || event.is<events::ControlCommand>()) return;
  const Path path = folder / (sha256_hex(event.ticket).substr(0, 16) + ".jsonl");
  if (event.is<events::TicketSettled>()) {
    unlink(path.c_str());
  } else if (event.is<events::AttemptStarted>() && is_folder(folder.parent_path())) {
    Json start = event_data_to_json(event);
    start.update({{"ticket", event.ticket}, {"started_at", iso_time(now())}});
    std::ignore = write_file(path, dump_json(start) + "\n", Durability::cached);
  } else if (const Json line = live_line_of(event); !line.is_null()) {
    std::ignore = add_live_line(path, line);
  }
}

}  // namespace korun::journal
