#pragma once

#include "util/core/enum_names.hpp"
#include "util/formats/json.hpp"

// Turns a struct into JSON and back from one list of its members, which a function in its own namespace gives:
//
//   void members(Point& point, const auto& member) { member("x", point.x); member("y", point.y, Omit::if_empty); }
//
// The members of one whose key is empty stand among those of its owner.
namespace korun {

enum class Omit { never, if_empty };

template <class T>
concept IsOptional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept IsVector = std::same_as<T, std::vector<typename T::value_type>>;
template <class T>
concept IsJsonValue = std::is_arithmetic_v<T> || std::same_as<T, std::string> || std::same_as<T, Json>;

template <class T>
Json encode(const T& value) {
  if constexpr (IsJsonValue<T>) {
    return value;
  } else if constexpr (NamedEnum<T>) {
    return name_of(value);
  } else if constexpr (std::is_enum_v<T>) {
    return std::to_underlying(value);
  } else if constexpr (IsOptional<T>) {
    return value ? encode(*value) : Json();
  } else if constexpr (IsVector<T>) {
    Json list = Json::array();
    for (const auto& each : value) list.push_back(encode(each));
    return list;
  } else {
    Json object = Json::object();
    // The list is shared with `decode`, and nothing is written through it here.
    members(const_cast<T&>(value), [&](std::string_view key, const auto& member, Omit omit = Omit::never) {
      Json json = encode(member);
      if (omit == Omit::if_empty && (json.empty() || json == Json("") || json == false)) return;
      if (!key.empty()) {
        object[key] = std::move(json);
      } else if (json.is_object()) {
        object.update(json);
      }
    });
    return object;
  }
}

// What is missing, unknown or of another type keeps the value that it had.
template <class T>
void decode(const Json& json, T& value) {
  if constexpr (std::same_as<T, Json>) {
    value = json;
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, bool>) {
    if (json.type() == Json(T()).type()) value = json.get<T>();
  } else if constexpr (NamedEnum<T>) {
    if (json.is_string()) value = enum_named<T>(json.get<std::string>()).value_or(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    if (json.is_number()) value = json.get<T>();
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    if (json.is_number()) value = static_cast<T>(to_count(json.get<double>()));
  } else if constexpr (IsOptional<T>) {
    if (!json.is_null()) decode(json, value.emplace());
  } else if constexpr (IsVector<T>) {
    if (!json.is_array()) return;
    for (const auto& each : json) decode(each, value.emplace_back());
  } else {
    members(value, [&](std::string_view key, auto& member, Omit = {}) {
      decode(key.empty() ? json : field(json, key), member);
    });
  }
}

template <class T>
T decoded(const Json& json) {
  T value{};
  decode(json, value);
  return value;
}

// Calls `visit` with each std::string and each Json in it, at any depth.
template <class T>
void for_each_text(T& value, const auto& visit) {
  if constexpr (std::same_as<T, std::string> || std::same_as<T, Json>) {
    visit(value);
  } else if constexpr (IsOptional<T>) {
    if (value) for_each_text(*value, visit);
  } else if constexpr (IsVector<T>) {
    for (auto& each : value) for_each_text(each, visit);
  } else if constexpr (std::is_class_v<T>) {
    members(value, [&](std::string_view, auto& member, Omit = {}) { for_each_text(member, visit); });
  }
}

}  // namespace korun
