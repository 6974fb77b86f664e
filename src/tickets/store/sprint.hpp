#pragma once

#include <map>

#include "tickets/store/entry.hpp"
#include "util/os/files.hpp"

namespace korun::tickets {

// A sprint file in memory. Nothing here touches the disk.
struct Sprint {
  std::string name;
  Path path;
  std::string version;  // of the file when it was read
  std::string text;
  std::vector<SprintEntry> entries;  // in the order of the file
};

// Such a sprint holds tickets that were put away.
bool is_archive(std::string_view sprint);
std::string empty_sprint_text(const std::string& name, std::string title = "");
// The entry's own lines; empty if it has none.
std::string_view lines_of(const Sprint& sprint, const SprintEntry& entry);

// Fills in the entries from the text. Anything that would hide a ticket is an error with its line.
Result<> parse_sprint(Sprint& sprint);

// The records of the entries at these positions.
Result<std::vector<Json>> read_records(const Sprint& sprint, const std::vector<std::size_t>& positions);

// The record as it will read back from its place in a file: valid UTF-8, and not too deep.
Result<Json> as_stored(const Json& record);

struct RecordChange {
  Json record;        // from as_stored; null removes the ticket
  std::string lines;  // of a ticket that comes from another sprint, which keeps its comments
};
using RecordChanges = std::map<std::size_t, RecordChange>;  // by position

// Brings the text in step with the entries, of which the first `written` are in it already. After an error the sprint
// must not be saved.
Result<> write_changes(Sprint& sprint, std::size_t written, const RecordChanges& changes);

}  // namespace korun::tickets
