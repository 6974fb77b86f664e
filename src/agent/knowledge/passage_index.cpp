#include "agent/knowledge/passage_index.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <sqlite3.h>

#include "util/core/hash.hpp"

namespace korun::knowledge {
namespace {

constexpr int passage_index_wait_ms = 20'000;
constexpr std::size_t most_query_words = 64;

constexpr const char* passage_tables = R"(
  PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS documents (source TEXT PRIMARY KEY, hash TEXT);
  CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, source TEXT, is_page INTEGER, hash TEXT,
    first_line INTEGER, last_line INTEGER, heading TEXT, text TEXT);
  CREATE INDEX IF NOT EXISTS passages_by_source ON passages (source);
  CREATE INDEX IF NOT EXISTS passages_by_hash ON passages (hash, is_page);
  CREATE TABLE IF NOT EXISTS imprints (space TEXT, hash TEXT, imprint BLOB, PRIMARY KEY (space, hash));
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (source, heading, text, content = passages, content_rowid = id,
    tokenize = 'porter unicode61');
  CREATE TRIGGER IF NOT EXISTS passage_added AFTER INSERT ON passages BEGIN
    INSERT INTO words (rowid, source, heading, text) VALUES (new.id, new.source, new.heading, new.text);
  END;
  CREATE TRIGGER IF NOT EXISTS passage_removed AFTER DELETE ON passages BEGIN
    INSERT INTO words (words, rowid, source, heading, text) VALUES ('delete', old.id, old.source, old.heading, old.text);
  END;
  CREATE TRIGGER IF NOT EXISTS document_removed AFTER DELETE ON documents BEGIN
    DELETE FROM passages WHERE source = old.source;
  END;
)";

std::string passage_hash(const Passage& passage) {
  return sha256_hex(passage.title() + "\n" + passage.text).substr(0, 32);
}

template <class... Values>
SQLite::Statement statement(SQLite::Database& database, const char* sql, const Values&... values) {
  SQLite::Statement prepared(database, sql);
  [[maybe_unused]] int place = 0;
  (prepared.bind(++place, values), ...);
  return prepared;
}

std::int64_t as_sql(std::size_t number) { return static_cast<std::int64_t>(number); }
std::size_t size_at(SQLite::Statement& row, int column) {
  return static_cast<std::size_t>(row.getColumn(column).getInt64());
}

// From the columns source, heading, text, first_line and last_line.
Passage passage_in(SQLite::Statement& row) {
  return {row.getColumn(0).getString(), row.getColumn(1).getString(), row.getColumn(2).getString(), size_at(row, 3),
          size_at(row, 4)};
}

// Each word is quoted, so that nothing in a query is an operator. One such as max_size becomes a phrase.
std::string any_of_words(const std::string& query) {
  static const Pattern word(R"([\w\x80-\xff]+)");
  static const auto common = split(
      "a an and are as at be by can do does for from how i if in is it me my of on or please should so that the this "
      "to we what when where which why with you",
      ' ');
  Strings telling;
  Strings others;
  const std::string text = lower(printable(query));
  for (const auto& found : word.find_all(text)) {
    Strings& words = has(common, found[0]) ? others : telling;
    const std::string quoted = fmt::format("\"{}\"", found[0]);
    if (words.size() < most_query_words && !has(words, quoted)) words.push_back(quoted);
  }
  return join(telling.empty() ? others : telling, " OR ");
}

}  // namespace

PassageIndex::PassageIndex(Path file, std::string space) : file_(std::move(file)), space_(std::move(space)) {}
PassageIndex::~PassageIndex() = default;

template <class Work>
auto PassageIndex::with_database(const Work& work) -> Result<decltype(work(std::declval<SQLite::Database&>()))> {
  const std::scoped_lock lock(mutex_);
  try {
    if (!database_ || !path_exists(file_)) {
      database_ = std::make_unique<SQLite::Database>(file_.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                                                     passage_index_wait_ms);
      database_->exec(passage_tables);
    }
    if constexpr (std::is_void_v<decltype(work(*database_))>) {
      work(*database_);
      return {};
    } else {
      return work(*database_);
    }
  } catch (const SQLite::Exception& error) {
    // Closing it takes back a transaction that was under way.
    database_.reset();
    const bool damaged = error.getErrorCode() == SQLITE_CORRUPT || error.getErrorCode() == SQLITE_NOTADB;
    if (damaged && remove_tree(file_)) return fail(Fault::conflict, "the search index was damaged; try again");
    return fail("the search index {} cannot be used: {}", file_.string(), error.what());
  }
}

Result<> PassageIndex::hold(const std::vector<Document>& documents, const config::SearchSettings& settings) {
  std::map<std::string, std::pair<std::string, const Document*>> wanted;
  for (const auto& each : documents) {
    const std::string hash =
        fmt::format("{} {} {}", settings.chunk_lines, settings.overlap_lines, sha256_hex(each.text));
    wanted.emplace(each.source, std::pair(hash, &each));
  }
  return with_database([&](SQLite::Database& database) {
    database.exec("BEGIN IMMEDIATE");
    Strings stale;
    for (auto row = statement(database, "SELECT source, hash FROM documents"); row.executeStep();) {
      const auto found = wanted.find(row.getColumn(0).getString());
      if (found != wanted.end() && found->second.first == row.getColumn(1).getString()) {
        wanted.erase(found);
      } else {
        stale.push_back(row.getColumn(0).getString());
      }
    }
    for (const auto& source : stale) statement(database, "DELETE FROM documents WHERE source = ?", source).exec();
    for (const auto& [source, entry] : wanted) {
      statement(database, "INSERT INTO documents VALUES (?, ?)", source, entry.first).exec();
      for (const auto& each : split_into_passages(*entry.second, settings.chunk_lines, settings.overlap_lines)) {
        statement(database, "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", source, is_page(source) ? 1 : 0,
                  passage_hash(each), as_sql(each.first_line), as_sql(each.last_line), each.heading, each.text)
            .exec();
      }
    }
    database.exec("COMMIT");
  });
}

Result<IndexCounts> PassageIndex::counts() {
  return with_database([&](SQLite::Database& database) {
    auto row = statement(database,
                         "SELECT (SELECT count(*) FROM documents), count(*), count(imprints.hash) FROM passages "
                         "LEFT JOIN imprints ON space = ? AND imprints.hash = passages.hash",
                         space_);
    row.executeStep();
    return IndexCounts{size_at(row, 0), size_at(row, 1), size_at(row, 2)};
  });
}

Result<std::vector<Passage>> PassageIndex::without_imprint() {
  return with_database([&](SQLite::Database& database) {
    auto row = statement(database,
                         "SELECT source, heading, text, first_line, last_line FROM passages WHERE NOT EXISTS (SELECT 1 "
                         "FROM imprints WHERE space = ? AND hash = passages.hash) GROUP BY hash ORDER BY id",
                         space_);
    std::vector<Passage> found;
    while (row.executeStep()) found.push_back(passage_in(row));
    return found;
  });
}

Result<> PassageIndex::keep_imprints(const std::vector<Passage>& passages, const Strings& imprints) {
  return with_database([&](SQLite::Database& database) {
    database.exec("BEGIN IMMEDIATE");
    for (std::size_t at = 0; at < passages.size(); ++at) {
      auto insert = statement(database, "REPLACE INTO imprints VALUES (?, ?, ?)", space_, passage_hash(passages[at]));
      insert.bind(3, imprints.at(at).data(), static_cast<int>(imprints.at(at).size()));
      insert.exec();
    }
    database.exec("COMMIT");
  });
}

Result<Strings> PassageIndex::idle_imprints(bool all) {
  return with_database([&](SQLite::Database& database) {
    auto row = statement(database,
                         "SELECT imprint FROM imprints WHERE space = ? GROUP BY imprint "
                         "HAVING ? OR NOT max(hash IN (SELECT hash FROM passages))",
                         space_, all ? 1 : 0);
    Strings found;
    while (row.executeStep()) found.push_back(row.getColumn(0).getString());
    return found;
  });
}

Result<> PassageIndex::drop_idle_imprints(bool all) {
  return with_database([&](SQLite::Database& database) {
    statement(database, "DELETE FROM imprints WHERE space = ? AND (? OR hash NOT IN (SELECT hash FROM passages))",
              space_, all ? 1 : 0)
        .exec();
  });
}

Result<PassageIds> PassageIndex::by_keywords(const std::string& query, std::size_t count, bool with_pages) {
  const std::string words = any_of_words(query);
  if (words.empty()) return PassageIds();
  return with_database([&](SQLite::Database& database) {
    auto row = statement(database,
                         "SELECT id FROM words JOIN passages ON id = words.rowid WHERE words MATCH ? AND is_page <= ? "
                         "ORDER BY bm25(words, 2, 2, 1), id LIMIT ?",
                         words, with_pages ? 1 : 0, as_sql(count));
    PassageIds ids;
    while (row.executeStep()) ids.push_back(row.getColumn(0).getInt64());
    return ids;
  });
}

Result<PassageIds> PassageIndex::by_meaning(const Nearness& nearness, std::size_t count, bool with_pages) {
  return with_database([&](SQLite::Database& database) {
    auto row = statement(database,
                         "SELECT id, imprint FROM imprints JOIN passages USING (hash) WHERE space = ? AND is_page <= ?",
                         space_, with_pages ? 1 : 0);
    std::vector<std::pair<double, std::int64_t>> ranked;
    while (row.executeStep()) {
      const auto near = nearness(row.getColumn(1).getString());
      if (near && *near > 0) ranked.emplace_back(-*near, row.getColumn(0).getInt64());
    }
    std::ranges::sort(ranked);
    PassageIds ids;
    for (std::size_t at = 0; at < std::min(count, ranked.size()); ++at) ids.push_back(ranked[at].second);
    return ids;
  });
}

Result<std::vector<Passage>> PassageIndex::passages(const PassageIds& ids) {
  return with_database([&](SQLite::Database& database) {
    std::vector<Passage> found;
    for (const std::int64_t id : ids) {
      auto row =
          statement(database, "SELECT source, heading, text, first_line, last_line FROM passages WHERE id = ?", id);
      if (row.executeStep()) found.push_back(passage_in(row));
    }
    return found;
  });
}

}  // namespace korun::knowledge
