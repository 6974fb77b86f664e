#include "domain/piece.hpp"

namespace korun {

std::span<const std::string_view> names_of(Piece::Status) {
  static constexpr auto names = std::to_array<std::string_view>({"unaccounted", "near", "neutral", "needed"});
  return names;
}

std::string Piece::place() const {
  const auto [first, last] = added.first > 0 ? added : removed;
  if (first == 0) return file;
  const std::string numbers = first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
  return fmt::format("{}{}{}", file, added.first > 0 ? ":" : first == last ? ", old line " : ", old lines ", numbers);
}

}  // namespace korun
