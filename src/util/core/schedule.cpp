#include "util/core/schedule.hpp"

#include <bitset>
#include <ctime>

#include "util/core/pattern.hpp"

namespace korun {
namespace {

using CronField = std::bitset<64>;

Result<CronField> read_cron_field(std::string_view text, std::int64_t least, std::int64_t most) {
  static const Pattern range(R"(^(?:\*|(\d{1,2})(?:-(\d{1,2}))?)(?:/(\d{1,2}))?$)");
  CronField values;
  for (const auto part : split(text, ',')) {
    const auto found = range.find(part).value_or(Pattern::Groups{"", "99", "", ""});
    const std::int64_t first = parse_integer(found[1]).value_or(least);
    const std::int64_t last = parse_integer(found[2]).value_or(found[1].empty() || !found[3].empty() ? most : first);
    const std::int64_t step = parse_integer(found[3]).value_or(1);
    if (first < least || first > last || last > most || step == 0)
      return fail(Fault::bad_input, "'{}' is not a cron field for {} to {}, such as *, 5, 1-5 or */2", text, least,
                  most);
    for (std::int64_t value = first; value <= last; value += step) values.set(value);
  }
  return values;
}

}  // namespace

Result<Time> next_time_of(std::string_view schedule, Time after) {
  if (schedule.starts_with("@every ")) {
    const auto gap = parse_duration(trim(schedule.substr(7)));
    if (gap && *gap >= std::chrono::seconds(1) && *gap <= std::chrono::days(366)) return after + *gap;
    return fail(Fault::bad_input, "@every takes a time from 1s to 366d, such as 10m");
  }
  const auto fields = split(schedule, ' ');
  if (fields.size() != 5) return fail(Fault::bad_input, "a schedule is `@every 10m`, or cron's five fields");
  const CronField minutes = TRY(read_cron_field(fields[0], 0, 59));
  const CronField hours = TRY(read_cron_field(fields[1], 0, 23));
  const CronField days = TRY(read_cron_field(fields[2], 1, 31));
  const CronField months = TRY(read_cron_field(fields[3], 1, 12));
  const CronField weekdays = TRY(read_cron_field(fields[4], 0, 7));
  // As in cron, either kind of day will do when both are given.
  const bool either = !fields[2].starts_with('*') && !fields[4].starts_with('*');
  const std::time_t start = (std::chrono::system_clock::to_time_t(after) / 60 + 1) * 60;
  // February 29 may be eight years away.
  for (std::time_t time = start; time < start + (std::time_t{9} * 366 * 86400);) {
    std::tm local{};
    localtime_r(&time, &local);
    const bool by_date = days[local.tm_mday];
    const bool by_weekday = weekdays[local.tm_wday] || (local.tm_wday == 0 && weekdays[7]);
    const bool is_the_hour =
        months[local.tm_mon + 1] && (either ? by_date || by_weekday : by_date && by_weekday) && hours[local.tm_hour];
    if (is_the_hour && minutes[local.tm_min]) return std::chrono::system_clock::from_time_t(time);
    time += std::time_t{60} * (is_the_hour ? 1 : 60 - local.tm_min);
  }
  return fail(Fault::bad_input, "the day that '{}' names never comes", schedule);
}

}  // namespace korun
