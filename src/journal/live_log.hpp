#pragma once

#include "domain/event.hpp"
#include "util/os/files.hpp"

// What running attempts are doing, left in the state folder for other processes to show. An attempt's file has a line
// of JSON for its start, and one for each later event.
namespace korun::journal {

Path live_attempts_folder(const Path& project);
// Notes an event of an attempt, and forgets the attempt when its ticket is settled. The event's keys must be masked.
// What cannot be written is only missing from the dashboard.
void note_live_event(const Path& folder, const Event& event);

}  // namespace korun::journal
