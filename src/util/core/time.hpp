#pragma once

#include <chrono>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace korun {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::system_clock::time_point;

inline Time now() { return std::chrono::system_clock::now(); }
inline double to_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }
inline Duration from_seconds(double seconds) { return Duration(static_cast<Duration::rep>(seconds * 1000)); }

// UTC with microseconds: 2027-01-31T08:00:07.120000Z.
std::string iso_time(Time time);
// "90s", "1h30m", "500ms", "2d"; a bare number is seconds.
std::optional<Duration> parse_duration(std::string_view text);
// "0.4s", "12s", "3m05s", "2h10m".
std::string format_duration(Duration duration);
// False if `stop` was requested before the time was up.
bool sleep_for(Duration duration, const std::stop_token& stop);

class Stopwatch {
 public:
  Duration elapsed() const { return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start_); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace korun
