#include "agent/knowledge/doc_search.hpp"

#include "util/os/lock.hpp"

namespace korun::knowledge {
namespace {

constexpr std::size_t longest_query = 2000;
constexpr std::size_t ranking_depth = 50;
constexpr Duration wait_for_indexing = std::chrono::seconds(3);
constexpr Duration rest_after_failure = std::chrono::minutes(2);

// Reciprocal rank fusion: it needs no common scale for the scores of words and of vectors.
PassageIds fused(const std::vector<PassageIds>& rankings, std::size_t count) {
  constexpr double damping = 10;
  PassageIds ids;
  std::map<std::int64_t, double> scores;
  for (const auto& ranking : rankings) {
    for (std::size_t rank = 0; rank < ranking.size(); ++rank) {
      if (!scores.contains(ranking[rank])) ids.push_back(ranking[rank]);
      scores[ranking[rank]] += 1 / (damping + static_cast<double>(rank));
    }
  }
  std::ranges::stable_sort(ids, std::greater(), [&](std::int64_t id) { return scores[id]; });
  ids.resize(std::min(count, ids.size()));
  return ids;
}

// The first try has deleted an index that it found damaged.
template <class Work>
auto again_if_damaged(const Work& work) {
  auto result = work();
  return result || result.error().fault != Fault::conflict ? result : work();
}

}  // namespace

DocSearch::DocSearch(DocumentStore store, config::SearchSettings settings,
                     std::function<std::vector<Document>()> entries)
    : store_(std::move(store)), settings_(std::move(settings)), entries_(std::move(entries)) {
  if (settings_.embedder) meaning_ = embedding_source(*settings_.embedder);
  if (settings_.muninn) meaning_ = muninn_source(*settings_.muninn);
}

void DocSearch::start(const Context& context) {
  if (!settings_.enabled) return;
  awaited_until_ = now() + wait_for_indexing;
  background_ = std::jthread([this, context](const std::stop_token& stop) {
    const auto report = update(context.until(stop));
    if (!report) rest_meaning(report.error(), context);
    if (report && !report->problems.empty()) {
      context.notice(fmt::format("the search index has {}, which `korun knowledge index` lists",
                                 count_of(report->problems.size(), "gap")));
    }
    awaited_until_ = Time();
  });
}

void DocSearch::rest_meaning(const Error& error, const Context& context) {
  if (error.fault == Fault::cancelled || resting_until_.exchange(now() + rest_after_failure) > now()) return;
  context.notice("searching by keywords alone, as " + error.message);
}

Result<Strings> DocSearch::read_documents() {
  const std::scoped_lock lock(reading_);
  const Path file = TRY(store_.index_file(settings_.folder, passage_index_stem));
  if (!index_) {
    lock_file_ = TRY(store_.index_file("", passage_index_stem)).replace_extension("lock");
    index_.emplace(file, meaning_ ? meaning_->space : "");
  }
  Strings problems;
  auto documents = entries_();
  std::ranges::move(store_.read_all(problems), std::back_inserter(documents));
  TRY(index_->hold(documents, settings_));
  for (auto& problem : problems) problem = printable(problem);
  return problems;
}

// The caller holds the lock file.
Result<std::size_t> DocSearch::imprint_passages(const Context& context, bool afresh) {
  for (const auto& idle : meaning_->forget ? TRY(index_->idle_imprints(afresh)) : Strings())
    TRY(meaning_->forget(idle, context));
  TRY(index_->drop_idle_imprints(afresh));
  const auto waiting = TRY(index_->without_imprint());
  const auto tell = [&](std::size_t done) {
    if (!waiting.empty()) context.emit(events::IndexProgress{done, waiting.size()});
  };
  const auto imprinted = [&]() -> Result<std::size_t> {
    for (std::size_t done = 0; done < waiting.size(); done += meaning_->batch) {
      tell(done);
      const auto part = std::span(waiting).subspan(done, std::min(meaning_->batch, waiting.size() - done));
      const std::vector<Passage> batch(part.begin(), part.end());
      TRY(index_->keep_imprints(batch, TRY(meaning_->imprint(batch, context))));
    }
    return waiting.size();
  }();
  tell(waiting.size());
  return imprinted;
}

Result<IndexReport> DocSearch::status() {
  return again_if_damaged([&]() -> Result<IndexReport> {
    IndexReport report{.meaning = meaning_ ? meaning_->name : ""};
    report.problems = TRY(read_documents());
    report.counts = TRY(index_->counts());
    return report;
  });
}

Result<IndexReport> DocSearch::update(const Context& context, bool afresh) {
  return again_if_damaged([&]() -> Result<IndexReport> {
    IndexReport report = TRY(status());
    if (!meaning_) return report;
    const FileLock lock = TRY(FileLock::acquire(lock_file_, context.stop));
    report.embedded = TRY(imprint_passages(context, afresh));
    report.counts = TRY(index_->counts());
    resting_until_ = Time();
    return report;
  });
}

Result<PassageIds> DocSearch::find_by_meaning(const SearchQuery& query, std::size_t count, const Context& context) {
  IndexCounts counts = TRY(index_->counts());
  // An edit is caught up with at once. More than that is work for `update`.
  if (counts.imprinted < counts.passages && counts.passages - counts.imprinted <= 4 * meaning_->batch) {
    if (const auto lock = TRY(FileLock::try_acquire(lock_file_))) TRY(imprint_passages(context, false));
    counts = TRY(index_->counts());
  }
  // With only a part embedded, that part would crowd out better passages.
  if (counts.imprinted * 10 < counts.passages * 9 || counts.passages == 0) return PassageIds();
  const Nearness nearness = TRY(meaning_->ask(shorten(query.text, longest_query), count, context));
  return index_->by_meaning(nearness, count, query.with_pages);
}

Result<std::vector<Passage>> DocSearch::find_once(const SearchQuery& query, const Context& context) {
  TRY(read_documents());
  std::vector<PassageIds> rankings;
  if (query.by != SearchQuery::By::meaning)
    rankings.push_back(TRY(index_->by_keywords(shorten(query.text, longest_query), ranking_depth, query.with_pages)));
  if (meaning_ && query.by != SearchQuery::By::keywords && now() >= resting_until_.load()) {
    const auto ids = find_by_meaning(query, ranking_depth, context);
    const bool can_do_without = query.by == SearchQuery::By::both && !context.stop.stop_requested();
    if (!ids && (!can_do_without || ids.error().fault == Fault::conflict)) return std::unexpected(ids.error());
    if (!ids) rest_meaning(ids.error(), context);
    if (ids) rankings.push_back(*ids);
  }
  return index_->passages(fused(rankings, query.count == 0 ? settings_.top_k : query.count));
}

Result<std::vector<Passage>> DocSearch::find(const SearchQuery& query, const Context& context) {
  if (query.by == SearchQuery::By::meaning && !meaning_)
    return fail(Fault::bad_input, "a search by meaning needs rag.enabled, and rag.provider or the Muninn backend");
  while (now() < awaited_until_.load()) {
    if (!sleep_for(Duration(2), context.stop)) return fail(Fault::cancelled, "stopped");
  }
  return again_if_damaged([&] { return find_once(query, context); });
}

}  // namespace korun::knowledge
