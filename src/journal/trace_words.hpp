#pragma once

#include "util/formats/json.hpp"

// What the DSL and the other views have in common.
namespace korun::journal {

struct TraceKind {
  std::string_view kind;
  std::string_view keyword;       // empty: the kind's last part
  std::string_view compact_keys;  // empty: all
  // Its step in the path view, then a part for each thing in the brackets: keys to try, and =TEXT to fall back on.
  std::string_view step;
};

// Null if it has no row.
const TraceKind* find_trace_kind(std::string_view kind);
std::string keyword_of_kind(std::string_view kind);
std::string kind_of_keyword(std::string_view keyword);

// Bare where nothing in it could be misread as syntax, else as a JSON string.
std::string trace_text(const std::string& text);
std::string trace_value(const Json& value);

}  // namespace korun::journal
