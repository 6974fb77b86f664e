#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

// Files of one JSON object to a line, readable by their owner alone. Each turns over at 10 MiB.
namespace korun::ide {

Path audit_log_file();
Path plugin_log_file();
// What plugins say of their chats, for all daemons and projects.
Path chat_events_file();

// Adds `ts` and `event`, and leaves out null fields.
Result<> append_audit(std::string_view event, const Json& fields, const Path& file = audit_log_file());
// Adds `ts`, in seconds.
Result<> append_chat_event(const Json& event);

// The last records, oldest first; other lines are passed over. Empty if there is no such file.
Result<std::vector<Json>> last_records(const Path& file, std::size_t count);

}  // namespace korun::ide
