#include "agent/tools/result_cache.hpp"

namespace korun::tools {

std::optional<std::string> ResultCache::find(const std::string& key) const {
  std::shared_ptr<const Kept> kept;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = kept_.find(key); found != kept_.end()) kept = found->second;
  }
  const auto unchanged = [](const auto& source) { return stamp_of(source.first).value_or(Stamp()) == source.second; };
  if (kept && std::ranges::all_of(kept->sources, unchanged)) return kept->text;
  return std::nullopt;
}

void ResultCache::keep(const std::string& key, std::string text, ResultSources sources,
                       std::chrono::system_clock::time_point started) {
  using namespace std::chrono_literals;
  constexpr std::size_t most_weight = std::size_t{8} << 20U;
  std::size_t weight = key.size() + text.size();
  for (const auto& [path, stamp] : sources) {
    const std::chrono::nanoseconds changed(stamp.changed_ns);
    // A time with no fraction shows a file system that counts in seconds.
    if (started.time_since_epoch() - changed < (changed % 1s == 0s ? 2100ms : 50ms)) return;
    weight += path.size() + sizeof(ResultSources::value_type);
  }
  if (weight > most_weight) return;
  const std::scoped_lock lock(mutex_);
  if (weight_ + weight > most_weight) {
    kept_.clear();
    weight_ = 0;
  }
  weight_ += weight;
  kept_[key] = std::make_shared<const Kept>(Kept{std::move(text), std::move(sources)});
}

}  // namespace korun::tools
