#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

// An enum has names if `names_of(Enum)` stands beside it, and gives them in the order of its values.
namespace korun {

template <class Enum>
concept NamedEnum = requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
std::string_view name_of(Enum value) {
  return names_of(value)[static_cast<std::size_t>(value)];
}

template <NamedEnum Enum>
std::optional<Enum> enum_named(std::string_view name) {
  const auto names = names_of(Enum());
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enum>(found - names.begin()));
}

}  // namespace korun
