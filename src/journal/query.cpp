#include "journal/query.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "domain/events.hpp"
#include "journal/journal_index.hpp"

namespace korun::journal {
namespace {

using LineTaker = std::function<bool(std::string_view)>;

// Gives the lines between two offsets from the last to the first, until `take` returns false. Says whether to go on.
Result<bool> read_backwards(const Fd& file, const Path& path, off_t begin, off_t end, const LineTaker& take) {
  constexpr off_t piece_size = off_t{256} << 10U;
  constexpr std::size_t longest_line = std::size_t{8} << 20U;
  std::string text;  // ends with the part of a line that the last piece began with
  while (end > begin) {
    const off_t size = std::min(end - begin, piece_size);
    end -= size;
    text.insert(0, size, '\0');
    if (pread(file.get(), text.data(), size, end) != size) return fail_errno("read", path);
    std::size_t left = text.size();
    while (const auto* line_end = static_cast<const char*>(memrchr(text.data(), '\n', left))) {
      if (!take({line_end + 1, text.data() + left})) return false;
      left = line_end - text.data();
    }
    text.resize(left > longest_line ? 0 : left);
  }
  return take(text);
}

// As above, over the parts of a file that may hold all of `values`.
Result<> search_backwards(const Path& path, const Strings& values, bool indexes, const LineTaker& take) {
  const auto file = open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (!file) return file.error().fault == Fault::missing ? Result<>() : std::unexpected(file.error());
  struct stat status = {};
  if (fstat(file->get(), &status) != 0 || !S_ISREG(status.st_mode)) return fail("{} is not a file", path.string());
  auto blocks = values.empty() ? std::vector<JournalBlock>() : journal_blocks(*file, path, status.st_size, indexes);
  blocks.emplace_back(status.st_size).bloom.set();
  for (std::size_t at = blocks.size(); at-- > 0;) {
    if (!std::ranges::all_of(values, [&](const std::string& value) { return blocks[at].may_hold(value); })) continue;
    if (!TRY(read_backwards(*file, path, at == 0 ? 0 : blocks[at - 1].end, blocks[at].end, take))) break;
  }
  return {};
}

bool matches_query(const Json& envelope, const TraceQuery& query) {
  const Json& payload = field(envelope, "payload");
  return text_at(envelope, "context") == "observability" && payload.is_object() &&
         (query.corr.empty() || text_at(payload, "corr") == query.corr) &&
         (query.ticket.empty() || text_at(payload, "ticket") == query.ticket) &&
         (query.kind.empty() || text_at(envelope, "event_type") == query.kind) &&
         (query.with_commands || text_at(envelope, "event_type") != events::ControlCommand::kind) &&
         (query.sequence == 0 || field(envelope, "sequence") == query.sequence);
}

}  // namespace

Result<std::vector<Json>> read_journal(const Path& project, const TraceQuery& query) {
  // Both writers escape JSON alike, so a line without these bytes need not be parsed.
  Strings needles;
  for (const auto* value : {&query.corr, &query.ticket, &query.kind}) {
    if (!value->empty()) needles.push_back(dump_json(*value));
  }
  Strings values = needles;
  if (!query.with_commands) values.emplace_back(not_a_command);
  if (query.sequence != 0) needles.push_back(fmt::format("{},", query.sequence));
  const std::size_t limit = query.sequence != 0 ? 1 : query.limit;
  std::vector<Json> found;
  const auto take = [&](std::string_view line) {
    const auto is_there = [&](const std::string& needle) {
      return memmem(line.data(), line.size(), needle.data(), needle.size()) != nullptr;
    };
    // The kind is near the start of the envelope, before any text of the event's own.
    const bool is_unwanted = !query.with_commands && line.substr(0, 160).contains("\"control.command\"");
    if (found.size() < limit && !line.empty() && !is_unwanted && std::ranges::all_of(needles, is_there)) {
      Json envelope = parse_json(line, "").value_or(Json());
      if (matches_query(envelope, query)) found.push_back(std::move(envelope));
    }
    return found.size() < limit;
  };
  for (const char* name : {"observability.jsonl", "observability.1.jsonl"}) {
    if (found.size() < limit) TRY(search_backwards(project / ".koru/events" / name, values, query.indexes, take));
  }
  std::ranges::reverse(found);
  return found;
}

}  // namespace korun::journal
