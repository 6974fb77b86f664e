#include "ide/logs.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ranges>

#include "config/places.hpp"
#include "ide/routing.hpp"
#include "util/core/time.hpp"

namespace korun::ide {
namespace {

constexpr off_t largest_ide_log = off_t{10} << 20U;

// In /tmp, another user could have made the file first.
Result<Fd> open_own_log(const Path& file, int flags, struct stat& status) {
  Fd opened = TRY(open_file(file, flags | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR));
  if (fstat(opened.get(), &status) != 0 || status.st_uid != getuid())
    return fail("{} is another user's; set XDG_RUNTIME_DIR to a folder of your own", file.string());
  return opened;
}

Result<> append_log_line(const Path& file, const Json& record, int backups) {
  struct stat status{};
  const Fd opened = TRY(open_own_log(file, O_WRONLY | O_CREAT | O_APPEND, status));
  TRY(write_all(opened, file, dump_json(record) + '\n'));
  if (status.st_size < largest_ide_log) return {};
  const auto backup = [&](int number) {
    return number == 0 ? file.native() : fmt::format("{}.{}", file.native(), number);
  };
  for (int number = backups; number > 0; --number) rename(backup(number - 1).c_str(), backup(number).c_str());
  return {};
}

}  // namespace

Path audit_log_file() { return config::user_state_folder().parent_path() / "koru/autopilot.log"; }
Path plugin_log_file() { return audit_log_file().replace_filename("plugin-console.log"); }
Path chat_events_file() { return runtime_file("koru-autopilot-events.ndjson"); }

Result<> append_audit(std::string_view event, const Json& fields, const Path& file) {
  if (!is_folder(file.parent_path())) {
    TRY(make_folders(file.parent_path()));
    chmod(file.parent_path().c_str(), S_IRWXU);
  }
  Json record = {{"ts", iso_time(now()).substr(0, 23) + "Z"}, {"event", event}};
  for (const auto& [key, value] : fields.items()) {
    if (!value.is_null()) record[key] = value;
  }
  return append_log_line(file, record, 5);
}

Result<> append_chat_event(const Json& event) {
  Json record = {{"ts", std::chrono::duration<double>(now().time_since_epoch()).count()}};
  record.update(event);
  return append_log_line(chat_events_file(), record, 1);
}

Result<std::vector<Json>> last_records(const Path& file, std::size_t count) {
  std::vector<Json> records;
  if (!path_exists(file)) return records;
  struct stat status{};
  const std::string text = TRY(read_all(TRY(open_own_log(file, O_RDONLY, status)), file));
  const auto lines = split_lines(text);
  for (const auto line : lines | std::views::reverse) {
    if (records.size() == count) break;
    if (auto record = parse_json(line, "a line"); record && record->is_object()) records.push_back(*std::move(record));
  }
  std::ranges::reverse(records);
  return records;
}

}  // namespace korun::ide
