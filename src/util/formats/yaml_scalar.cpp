#include "util/formats/yaml_scalar.hpp"

#include <charconv>
#include <limits>

#include "util/core/pattern.hpp"

namespace korun {
namespace {

using Spellings = std::initializer_list<std::string_view>;

// `digits` has no sign and no underscores. Colons separate base-60 places.
std::optional<Json> integer_scalar(std::string_view digits, bool negative) {
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.starts_with("0x") || digits.starts_with("0b")) {
    base = digits[1] == 'x' ? 16 : 2;
    digits.remove_prefix(2);
  }
  if (digits.empty()) return std::nullopt;
  std::uint64_t total = 0;
  for (const auto place : split(digits, ':')) {
    std::uint64_t value = 0;
    if (std::from_chars(place.begin(), place.end(), value, base).ec != std::errc()) return std::nullopt;
    if (__builtin_mul_overflow(total, 60U, &total) || __builtin_add_overflow(total, value, &total)) return std::nullopt;
  }
  constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;
  if (!negative) return total < sign_bit ? Json(static_cast<std::int64_t>(total)) : Json(total);
  if (total > sign_bit) return std::nullopt;
  return Json(static_cast<std::int64_t>(0 - total));
}

double float_scalar(std::string_view digits) {
  if (lower(digits) == ".inf") return std::numeric_limits<double>::infinity();
  double total = 0;
  for (const auto place : split(digits, ':')) total = (total * 60) + std::strtod(std::string(place).c_str(), nullptr);
  return total;
}

std::optional<Json> number_scalar(std::string_view text) {
  const bool negative = text.starts_with('-');
  const std::string digits = replace_all(text.substr(negative || text.starts_with('+') ? 1 : 0), "_", "");
  if (text[0] != '0' && text.find_first_not_of("0123456789") == std::string_view::npos) {
    return integer_scalar(digits, false);
  }
  if (text == "0") return Json(0);
  static const Pattern integer(R"(^[-+]?(?:0b[01_]+|0[0-7_]*|0x[0-9a-fA-F_]+|[1-9][0-9_]*(?::[0-5]?[0-9])*)$)");
  static const Pattern real(R"(^(?:(?:[-+]?[0-9][0-9_]*\.|\.[0-9])[0-9_]*(?:[eE][-+][0-9]+)?)"
                            R"(|[-+]?[0-9][0-9_]*(?::[0-5]?[0-9])+\.[0-9_]*|[-+]?\.(?:inf|Inf|INF))$)");
  if (integer.found_in(text)) return integer_scalar(digits, negative);
  if (real.found_in(text)) return Json(negative ? -float_scalar(digits) : float_scalar(digits));
  return std::nullopt;
}

}  // namespace

std::optional<Json> resolve_plain_scalar(std::string_view text) {
  if (text.size() <= 5) {
    if (has(Spellings{"", "~", "null", "Null", "NULL"}, text)) return Json();
    if (has(Spellings{"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"}, text)) return Json(true);
    if (has(Spellings{"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"}, text)) return Json(false);
    if (has(Spellings{".nan", ".NaN", ".NAN"}, text)) return Json(std::numeric_limits<double>::quiet_NaN());
  }
  if (!std::string_view("0123456789+-.").contains(text[0])) return std::nullopt;
  return number_scalar(text);
}

}  // namespace korun
