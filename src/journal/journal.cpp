#include "journal/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "domain/control.hpp"
#include "domain/event_codec.hpp"
#include "journal/trace.hpp"
#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"
#include "util/core/time.hpp"
#include "util/os/lock.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::journal {
namespace {

constexpr off_t rotation_size = off_t{16} << 20U;

struct JournalEnd {
  std::int64_t sequence = 0;
  bool cut_short = false;  // a writer died in the middle of a line
};

JournalEnd read_end(const Fd& file, off_t size) {
  static const Pattern record_start(R"((?m)^\{"sequence": ?(\d{1,18}))");
  for (off_t window = 8192;; window *= 8) {
    std::string tail(static_cast<std::size_t>(std::min(window, size)), '\0');
    if (pread(file.get(), tail.data(), tail.size(), size - std::ssize(tail)) <= 0) return {};
    const auto starts = record_start.find_all(tail);
    if (!starts.empty()) return {*parse_integer(starts.back()[1]), !tail.ends_with('\n')};
    if (window >= std::min(size, rotation_size)) return {0, !tail.ends_with('\n')};
  }
}

}  // namespace

Json journal_payload(const Event& event) {
  static const std::string correlation = "run-" + random_hex(6);
  const std::string_view kind = kind_of(event);
  Json payload = {{"corr", correlation},
                  {"component", kind.substr(0, kind.find('.'))},
                  {"kind", kind},
                  {"data", event_data_to_json(event)}};
  for (const char* key : {"cycle", "severity"}) {
    if (!payload["data"].contains(key)) continue;
    const Json value = payload["data"][key];
    payload["data"].erase(key);
    payload[key] = value;
  }
  if (!event.ticket.empty()) payload["ticket"] = event.ticket;
  payload["actor"] = "korun";
  // Keys are masked after the command was described.
  Json& data = payload["data"];
  if (field(data, "replayable") == true && !gap_in_arguments(field(data, "args")).empty()) data["replayable"] = false;
  return payload;
}

Journal::Journal(const Path& project) : folder_(project / ".koru/events") {}

Result<> Journal::append(const Event& event) const {
  const Path path = folder_ / "observability.jsonl";
  const Path mirror_path = folder_ / "observability.dsl.log";
  const Path lock_path = folder_ / ".lock";
  if (!is_folder(folder_.parent_path().parent_path())) return fail("the project's folder has been moved or removed");
  if (real_path(lock_path) != lock_path) return fail("{} goes through a link; remove the link", lock_path.string());
  const FileLock lock = TRY(FileLock::acquire(lock_path));
  constexpr int flags = O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW;
  Fd file = TRY(open_file(path, flags));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  // Where `--init` has not run, a stash of untracked files would take the journal, and could not put it back.
  if (size == 0) TRY(write_file(folder_ / ".gitignore", "*\n", Durability::cached));
  JournalEnd end = read_end(file, size);
  if (size >= rotation_size && rename(path.c_str(), (folder_ / "observability.1.jsonl").c_str()) == 0) {
    file = TRY(open_file(path, flags));
    end.cut_short = false;
    std::ignore = rename(mirror_path.c_str(), (folder_ / "observability.1.dsl.log").c_str());
  }
  Json payload = journal_payload(event);
  const std::string correlation = payload["corr"];
  const Json envelope = {{"sequence", end.sequence + 1},
                         {"event_id", random_hex(16)},
                         {"context", "observability"},
                         {"event_type", kind_of(event)},
                         {"occurred_at", iso_time(now())},
                         {"payload", std::move(payload)},
                         {"metadata", {{"dsl_version", "koru.obs.v1"}}},
                         {"aggregate_id", correlation}};
  TRY(write_all(file, path, (end.cut_short ? "\n" : "") + dump_json(envelope) + "\n"));
  static const bool mirrored = switch_variable("KORU_OBSERVABILITY_DSL_LOG", true);
  if (!mirrored) return {};
  return write_all(TRY(open_file(mirror_path, flags)), mirror_path, to_dsl(TraceRecord::of(envelope)) + "\n\n");
}

}  // namespace korun::journal
