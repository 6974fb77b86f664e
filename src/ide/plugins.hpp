#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

// Plugins, each as the row that `status` shows for it.
namespace korun::ide {

// From its hello. An error if it names no IDE.
Result<Json> plugin_row(const Json& hello, std::int64_t number);
// Whether one of its folders is the project or holds it. True too if it does not tell its folders.
bool may_have_open(const Json& plugin, const Path& project);
// Whether `older` is taken to be a connection that the same window has left behind.
bool supersedes(const Json& plugin, const Json& older);
// Of `plugins`, oldest first, the newest of that IDE with the project open. Only if none of that IDE tells its folders,
// the newest of them. Else null.
Json choose_plugin(const Json& plugins, const std::string& ide, const Path& project);

}  // namespace korun::ide
