#include "util/core/time.hpp"

#include <fmt/chrono.h>

#include <condition_variable>
#include <map>
#include <mutex>

#include "util/core/pattern.hpp"

namespace korun {

std::string iso_time(Time time) {
  const auto micros = std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:06}Z", fmt::gmtime(micros / 1'000'000), micros % 1'000'000);
}

std::optional<Duration> parse_duration(std::string_view text) {
  static const Pattern part(R"(^(\d{1,9}(?:\.\d{1,9})?) *(ms|s|m|h|d|$) *)");
  static const std::map<std::string_view, double> unit_seconds = {{"ms", 0.001}, {"", 1},     {"s", 1},
                                                                  {"m", 60},     {"h", 3600}, {"d", 86400}};
  const std::string spelled = lower(trim(text));
  if (spelled.empty()) return std::nullopt;
  double seconds = 0;
  for (std::string_view rest = spelled; !rest.empty();) {
    const auto groups = part.find(rest);
    if (!groups) return std::nullopt;
    seconds += std::stod(std::string((*groups)[1])) * unit_seconds.at((*groups)[2]);
    rest.remove_prefix((*groups)[0].size());
  }
  return from_seconds(seconds);
}

std::string format_duration(Duration duration) {
  const auto seconds = duration.count() / 1000;
  if (seconds < 10) return fmt::format("{:.1f}s", to_seconds(duration));
  if (seconds < 60) return fmt::format("{}s", seconds);
  if (seconds < 3600) return fmt::format("{}m{:02}s", seconds / 60, seconds % 60);
  return fmt::format("{}h{:02}m", seconds / 3600, seconds / 60 % 60);
}

bool sleep_for(Duration duration, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, duration, [] { return false; });
  return !stop.stop_requested();
}

}  // namespace korun
