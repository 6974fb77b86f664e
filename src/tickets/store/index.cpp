#include "tickets/store/index.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <sqlite3.h>

#include "util/core/hash.hpp"
#include "util/os/file_identity.hpp"

namespace korun::tickets {
namespace {

constexpr int index_wait_ms = 100;

// Empty if a link is on the way.
std::optional<Path> index_folder(const Path& planfile) {
  Path folder = planfile / ".koru" / "index";
  if (is_link(planfile) || is_link(folder.parent_path()) || is_link(folder)) return std::nullopt;
  return folder;
}

// Named after the folder's birth, which whoever prepared a clone or an archive cannot know. So a database that came
// with the project is never opened.
std::optional<Path> index_file(const Path& folder) {
  const std::string birth = file_birth(folder);
  if (birth.empty()) return std::nullopt;
  const Sha1 name = sha1({birth});
  const Path file = folder / fmt::format("tickets-{}-{}.sqlite", entry_format, to_hex({name.data(), 12}));
  return is_link(file) ? std::nullopt : std::optional(file);
}

// The text is in it because two writes can fall in one tick of the file system's clock.
std::string index_stamp(const Sprint& sprint) {
  return fmt::format("{} {} {:x}", sprint.name, sprint.version, std::hash<std::string_view>()(sprint.text));
}

// SQLite does not notice damage inside a value.
std::string index_seal(const std::string& stamp, std::string_view bytes) {
  return fmt::format("{} {:x}", stamp, std::hash<std::string_view>()(bytes));
}

// Calls `use` if the row was saved with this stamp and is whole.
void read_row(const Path& planfile, const std::string& name, const std::string& stamp,
              const std::function<void(std::string_view)>& use) {
  const auto file = index_folder(planfile).and_then(index_file);
  if (!file || !path_exists(*file)) return;
  try {
    const SQLite::Database database(file->string(), SQLite::OPEN_READONLY, index_wait_ms);
    SQLite::Statement select(database, "SELECT seal, entries FROM sprints WHERE name = ?");
    select.bind(1, name);
    if (!select.executeStep()) return;
    const SQLite::Column blob = select.getColumn(1);
    const auto* start = static_cast<const char*>(blob.getBlob());
    const std::string_view bytes(start, static_cast<std::size_t>(blob.getBytes()));
    if (select.getColumn(0).getString() == index_seal(stamp, bytes)) use(bytes);
  } catch (const SQLite::Exception&) {
    return;
  }
}

void save_row(const Path& planfile, const std::string& name, const std::string& stamp, const std::string& bytes) {
  const auto folder = index_folder(planfile);
  if (!folder || !make_folders(*folder)) return;
  const auto file = index_file(*folder);
  if (!file) return;
  if (!path_exists(*file)) {
    for (const auto& old : names_in(*folder)) {
      if (old.starts_with("tickets-")) std::ignore = remove_tree(*folder / old);
    }
    const Path ignore_file = *folder / ".gitignore";
    if (!path_exists(ignore_file)) std::ignore = write_file(ignore_file, "*\n", Durability::cached);
  }
  try {
    SQLite::Database database(file->string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, index_wait_ms);
    database.exec(
        "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;"
        "CREATE TABLE IF NOT EXISTS sprints (name TEXT PRIMARY KEY, seal TEXT, entries BLOB)");
    SQLite::Statement insert(database, "REPLACE INTO sprints VALUES (?, ?, ?)");
    insert.bind(1, name);
    insert.bind(2, index_seal(stamp, bytes));
    insert.bindNoCopy(3, bytes.data(), static_cast<int>(bytes.size()));
    insert.exec();
  } catch (const SQLite::Exception& error) {
    if (error.getErrorCode() != SQLITE_BUSY) std::ignore = remove_tree(*file);
  }
}

}  // namespace

std::optional<std::vector<SprintEntry>> indexed_entries(const Path& planfile, const Sprint& sprint) {
  std::optional<std::vector<SprintEntry>> entries;
  read_row(planfile, sprint.name, index_stamp(sprint),
           [&](std::string_view bytes) { entries = unpack_entries(bytes); });
  return entries;
}

void index_sprint(const Path& planfile, const Sprint& sprint) {
  save_row(planfile, sprint.name, index_stamp(sprint), pack_entries(sprint.entries));
}

std::string indexed_renderings(const Path& planfile, const std::string& sprint) {
  std::string copy;
  read_row(planfile, sprint + "/json", sprint, [&](std::string_view bytes) { copy = bytes; });
  return copy;
}

void index_renderings(const Path& planfile, const std::string& sprint, const std::string& bytes) {
  save_row(planfile, sprint + "/json", sprint, bytes);
}

}  // namespace korun::tickets
