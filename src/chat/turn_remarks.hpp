#pragma once

#include "chat/agent_session.hpp"
#include "journal/remarks.hpp"

namespace korun::chat {

bool has_verdict(const TurnResult& result);

// What a turn changed, and korun's verdict on it.
std::vector<Remark> remarks_on(const TurnResult& result, const TurnRequest& request);

// After an undo or a redo. `command_prefix` is what the user types before either word.
std::string describe_undo_or_redo(land::Direction direction, const std::string& title, const Strings& files,
                                  std::string_view command_prefix);

}  // namespace korun::chat
