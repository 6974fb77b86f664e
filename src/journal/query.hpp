#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::journal {

constexpr std::size_t default_trace_limit = 50;

// All that is set must match.
struct TraceQuery {
  std::string corr;
  std::string ticket;
  std::string kind;
  std::int64_t sequence = 0;
  std::size_t limit = default_trace_limit;
  bool with_commands = true;  // control.command events
  bool indexes = true;        // it may write an index beside a large journal
};

// The last envelopes of a project's journal that match, oldest first, whether korun or koru wrote them. Reads from the
// end and only as far as it must. Lines that are not whole records are passed over.
Result<std::vector<Json>> read_journal(const Path& project, const TraceQuery& query);

}  // namespace korun::journal
