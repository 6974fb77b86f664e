#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

// What git did to the tickets shows in whichever process reads them next, which may have nobody to tell. So it is kept
// in `folder`, the tickets' part of the state folder, until a command can say it.
namespace korun::tickets {

// Writes the records to a file that is never pruned, and notes that they `are` gone and how to get them back.
Result<> rescue_tickets(const Path& folder, const Json& records, std::string_view are);
// Gives each piece of news once.
Strings take_store_news(const Path& folder);

}  // namespace korun::tickets
