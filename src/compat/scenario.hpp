#pragma once

#include "util/formats/json.hpp"

// koru's scenario language, and its JSON form: a library of {goals, objects, functions}.
namespace korun::compat {

struct Scenario {
  Json library;
  Strings ignored;  // one note for each line that means nothing
};

Scenario read_scenario(std::string_view text);
// From a library, or a bare list of goals. `name` is for errors.
Result<Json> read_library(std::string_view text, std::string_view name);
// Refuses what it could not read back, such as a value of two lines.
Result<std::string> write_scenario(const Json& library);
// Whether the library reads back the same once it is written, in koru's keys.
Result<Json> scenario_round_trip(const Json& library);

}  // namespace korun::compat
