#pragma once

#include "tickets/store/folder.hpp"

namespace korun::tickets {

// Appends the tickets at these positions as the items of an indented JSON list, each after a line end and before a
// comma. The index keeps each ticket's text for as long as its lines in the file stay the same.
Result<> append_renderings(const StoreFolder& folder, const Sprint& sprint, const std::vector<std::size_t>& positions,
                           std::string& text);

}  // namespace korun::tickets
