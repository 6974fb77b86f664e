#pragma once

#include "util/formats/json.hpp"

namespace korun::journal {

// One event of the journal. Empty text means unset.
struct TraceRecord {
  std::string time;
  std::string corr;
  std::string session;
  std::optional<std::int64_t> cycle;
  std::string ticket;
  std::string component;
  std::string actor;
  std::string severity;
  std::string kind;
  Json data = Json::object();

  static TraceRecord of(const Json& envelope);
};

// Two lines of printable text, with no line end after the second. Null values are left out.
std::string to_dsl(const TraceRecord& record);
// Reads back all that to_dsl wrote, and the records that koru writes or documents. `name` is for errors.
Result<std::vector<TraceRecord>> parse_dsl(std::string_view text, std::string_view name);

std::string to_compact(const TraceRecord& record);
// "OBS intent(goal) -> failure(code)".
std::string to_path(const std::vector<TraceRecord>& records);

}  // namespace korun::journal
