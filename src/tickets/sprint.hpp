#pragma once

#include "base/files.hpp"
#include "tickets/entry.hpp"

namespace korun {

// A sprint file in memory. Nothing here touches the disk.
struct Sprint {
  std::string name;
  Path path;
  std::string version;  // of the file when it was read
  std::string text;
  std::vector<SprintEntry> entries;  // in the order of the file
};

std::string empty_sprint_text(const std::string& name);

// Fills in the entries from the text. Anything that would hide a ticket is an error with its line.
Result<> parse_sprint(Sprint& sprint);

// The records of the entries at these positions.
Result<std::vector<Json>> read_records(const Sprint& sprint, const std::vector<std::size_t>& positions);

// These keep the text and the entries in step. After an error the sprint must not be saved.
Result<> replace_record(Sprint& sprint, std::size_t position, const Json& record);
Result<> append_records(Sprint& sprint, const std::vector<Json>& records);

}  // namespace korun
