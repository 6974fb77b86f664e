#include "tickets/timestamp.hpp"

#include <array>
#include <chrono>

#include "util/core/pattern.hpp"

namespace korun::tickets {
namespace {

namespace chrono = std::chrono;

int date_number(std::string_view digits) { return static_cast<int>(parse_integer(digits).value_or(0)); }

// 13, which no date has, if `name` is not a month's.
int month_number(std::string_view name) {
  constexpr std::array<std::string_view, 12> months = {"jan", "feb", "mar", "apr", "may", "jun",
                                                       "jul", "aug", "sep", "oct", "nov", "dec"};
  return 1 + static_cast<int>(std::ranges::find(months, name.substr(0, 3)) - months.begin());
}

// Removes the date from the start of `text`, which is in lower case.
std::optional<chrono::year_month_day> take_date(std::string_view& text) {
  static const Pattern date(R"(^(?:[a-z]{3}, )?(\d{1,4}|[a-z]+)([-/. ])(\d\d?|[a-z]+),?[-/. ](\d{1,4}))");
  const auto groups = date.find(text);
  if (!groups) return std::nullopt;
  text.remove_prefix((*groups)[0].size());
  const auto [first, separator, second, third] = std::tie((*groups)[1], (*groups)[2], (*groups)[3], (*groups)[4]);
  const int a = date_number(first);
  const int b = date_number(second);
  if (first.size() == 4 && a > 0) return chrono::year(a) / b / date_number(third);
  if (third.size() != 4) return std::nullopt;
  const chrono::year year(date_number(third));
  if (a == 0) return year / month_number(first) / b;
  if (b == 0) return year / month_number(second) / a;
  if (separator == "." || a > 12 || a == b) return year / b / a;
  if (b > 12) return year / a / b;
  return std::nullopt;
}

}  // namespace

bool is_uniform_time(std::string_view text) { return text.size() == 27 && text[10] == 'T' && text.ends_with('Z'); }

std::optional<double> days_since(std::string_view time) {
  if (!is_uniform_time(time)) return std::nullopt;
  const auto two_digits = [&](std::size_t at) { return date_number(time.substr(at, 2)); };
  const auto then = chrono::sys_days(chrono::year(date_number(time.substr(0, 4))) / two_digits(5) / two_digits(8)) +
                    chrono::seconds((two_digits(11) * 3600) + (two_digits(14) * 60) + two_digits(17));
  return chrono::duration<double, chrono::days::period>(chrono::floor<chrono::seconds>(now()) - then).count();
}

std::string uniform_time(const std::string& text) {
  if (text.empty() || is_uniform_time(text)) return text;
  // Python's isoformat, with no zone or with UTC's.
  const bool plain_iso = text.size() >= 26 && text[10] == 'T' && text[19] == '.' && parse_integer(text.substr(20, 6));
  if (plain_iso && (text.size() == 26 || text.substr(26) == "+00:00")) return text.substr(0, 26) + 'Z';
  static const Pattern clock(R"(^(?:(?:t|,? +)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,](\d*))?)? *([ap]m)?)"
                             R"( *(?:z|utc|gmt|([-+])(\d\d?):?(\d\d)?)?)?$)");
  const std::string lowered = lower(trim(text));
  std::string_view rest = lowered;
  const auto date = take_date(rest);
  const auto groups = clock.find(rest);
  if (!date || !date->ok() || !groups) return text;
  const auto number = [&](std::size_t at) { return date_number((*groups)[at]); };
  const int hour = (*groups)[5].empty() ? number(1) : (number(1) % 12) + ((*groups)[5] == "pm" ? 12 : 0);
  const int offset = ((number(7) * 60) + number(8)) * ((*groups)[6] == "-" ? -1 : 1);
  const auto minute = chrono::sys_days(*date) + chrono::minutes((hour * 60) + number(2) - offset);
  const auto midnight = chrono::floor<chrono::days>(minute);
  const chrono::year_month_day day(midnight);
  const auto minutes = (minute - midnight).count();
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:0<6.6}Z", int{day.year()}, unsigned{day.month()},
                     unsigned{day.day()}, minutes / 60, minutes % 60, number(3), std::string((*groups)[4]));
}

}  // namespace korun::tickets
