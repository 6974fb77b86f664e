#pragma once

#include <atomic>
#include <thread>

#include "agent/knowledge/document_store.hpp"
#include "agent/knowledge/passage_index.hpp"
#include "domain/event.hpp"

namespace korun::knowledge {

struct SearchQuery {
  enum class By { both, keywords, meaning };

  std::string text;
  std::size_t count = 0;  // zero for rag.top_k
  By by = By::both;
  bool with_pages = false;  // what was fetched from the web is found only when it is asked for
};

struct IndexReport {
  IndexCounts counts;
  std::string meaning;       // the embedding model, or Muninn; empty for keywords alone
  std::size_t embedded = 0;  // by this call
  Strings problems;
};

// Searches the project's documents by keywords and, with rag.enabled, by meaning. Threads may share it.
//
// Emits index.progress {done, total} while passages are embedded; the last has the two equal.
class DocSearch {
 public:
  // `entries` gives the rules, snippets and guides.
  DocSearch(DocumentStore store, config::SearchSettings settings, std::function<std::vector<Document>()> entries);

  // With rag.enabled, updates the index on a thread that ends with this object. The context's sink must last as long.
  void start(const Context& context);
  // Embeds what has changed, or with `afresh`, everything. What is done before an error or a stop is kept.
  Result<IndexReport> update(const Context& context, bool afresh = false);
  // Embeds nothing.
  Result<IndexReport> status();
  // Reads the documents as they are now. If the server for meanings fails, that is a notice, and keywords decide.
  Result<std::vector<Passage>> find(const SearchQuery& query, const Context& context);

  // Says that the server for meanings has failed, and leaves it alone for a while.
  void rest_meaning(const Error& error, const Context& context);

  const DocumentStore& store() const { return store_; }

 private:
  Result<Strings> read_documents();
  Result<std::size_t> imprint_passages(const Context& context, bool afresh);
  Result<PassageIds> find_by_meaning(const SearchQuery& query, std::size_t count, const Context& context);
  Result<std::vector<Passage>> find_once(const SearchQuery& query, const Context& context);

  DocumentStore store_;
  config::SearchSettings settings_;
  std::function<std::vector<Document>()> entries_;
  std::optional<MeaningSource> meaning_;
  std::mutex reading_;  // held by read_documents, which sets the next two once
  Path lock_file_;      // held while passages are embedded
  std::optional<PassageIndex> index_;
  std::atomic<Time> resting_until_{};
  std::atomic<Time> awaited_until_{};  // a search waits this long for the background thread
  std::jthread background_;
};

}  // namespace korun::knowledge
