#pragma once

#include <climits>
#include <variant>

#include "util/formats/json.hpp"

namespace korun::ops {

// A parameter that must be a JSON object. It is null until one is given.
struct JsonObject {
  Json value;
};

// One argument of an operation. Its type is that of the member it points to, and its default is what that member holds
// at first. An optional member tells an empty value from none.
struct Parameter {
  using Member = std::variant<bool*, int*, double*, std::string*, Strings*, Json*, JsonObject*, std::optional<int>*,
                              std::optional<std::string>*, std::optional<Strings>*>;

  std::string name;  // its key in JSON
  Member member;
  // On the command line: "-s,--sprint", "id" for a positional word, or "text..." for all the words, joined. If it is
  // empty, the command line does not take it.
  std::string flags;
  std::string help;  // if it is empty, --help and the reference leave it out
  Strings choices;
  bool required = false;
  int minimum = 0;  // of a number in JSON
  int maximum = INT_MAX;
  std::string alias;      // another key that koru's clients use, except over MCP
  std::string no_effect;  // if set, it is accepted, and a notice gives this reason why it changes nothing
};

using Parameters = std::vector<Parameter>;

// What its member holds; null if that is empty, zero or false.
Json current_value(const Parameter& parameter);
// `value` must fit the parameter's schema.
void set_value(const Parameter& parameter, const Json& value);
// A JSON Schema, with the current value as the default.
Json parameter_schema(const Parameter& parameter);
// Its help, with the current value as the default unless the help names one.
std::string help_with_default(const Parameter& parameter);

Parameter ticket_id_parameter(std::string* id);
Parameter sprint_parameter(std::string* sprint);

}  // namespace korun::ops
