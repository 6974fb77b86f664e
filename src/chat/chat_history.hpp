#pragma once

#include "project/project.hpp"

namespace korun::chat {

// What the user has sent in this project, the oldest first; at most tui.max_history. Until they have sent anything,
// the lines of KodRun's .kodrun/history.
Strings sent_lines(const project::Project& project);
// Keeps it in the state folder, with secrets masked. A failure is a notice.
void remember_sent_line(const project::Project& project, const std::string& line);

}  // namespace korun::chat
