#pragma once

#include "ide/ide_table.hpp"

namespace korun::ide {

// The IDE that this process of the user's own is, by its program and not by the files that it has open. Else null.
const IdeRow* ide_of_process(std::int64_t pid);
// The first process of each, as {id, label, pid, exe}, in the table's order.
Json running_ides();
// The IDE whose terminal korun was started from; else null.
const IdeRow* terminal_ide();

}  // namespace korun::ide
