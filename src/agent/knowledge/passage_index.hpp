#pragma once

#include <mutex>

#include "agent/knowledge/meaning.hpp"

namespace SQLite {
class Database;
}

namespace korun::knowledge {

// Its name holds the version of the tables and of the way that documents are split.
constexpr std::string_view passage_index_stem = "passages-1";

using PassageIds = std::vector<std::int64_t>;

struct IndexCounts {
  std::size_t documents = 0;
  std::size_t passages = 0;
  std::size_t imprinted = 0;  // of those passages
};

// Passages in SQLite, with their words and their imprints. An imprint belongs to a passage's text, wherever that moves.
// A damaged file is deleted, and the error is then Fault::conflict. Threads and processes may share it.
class PassageIndex {
 public:
  // Nothing is opened yet. `space` is that of MeaningSource.
  PassageIndex(Path file, std::string space);
  ~PassageIndex();

  // Makes it hold just these, and splits only those that have changed. Of two with one source, the first counts.
  Result<> hold(const std::vector<Document>& documents, const config::SearchSettings& settings);
  Result<IndexCounts> counts();

  // No two alike.
  Result<std::vector<Passage>> without_imprint();
  Result<> keep_imprints(const std::vector<Passage>& passages, const Strings& imprints);
  // The imprints that no passage has any more, or with `all`, every one.
  Result<Strings> idle_imprints(bool all);
  Result<> drop_idle_imprints(bool all);

  // The best first.
  Result<PassageIds> by_keywords(const std::string& query, std::size_t count, bool with_pages);
  Result<PassageIds> by_meaning(const Nearness& nearness, std::size_t count, bool with_pages);
  Result<std::vector<Passage>> passages(const PassageIds& ids);

 private:
  template <class Work>
  auto with_database(const Work& work) -> Result<decltype(work(std::declval<SQLite::Database&>()))>;

  Path file_;
  std::string space_;
  std::mutex mutex_;  // guards `database_`
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace korun::knowledge
