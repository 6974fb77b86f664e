#pragma once

#include "tickets/store/transaction.hpp"

namespace korun::tickets {

// Moves done and canceled tickets from the current sprint to history-DATE, as `archive` in config.yaml says.
Result<> archive_finished(Transaction& store);

}  // namespace korun::tickets
