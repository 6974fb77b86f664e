#pragma once

#include "util/os/files.hpp"

namespace korun::config {

// Holds what must outlive .koru/ and stay out of a lane's reach: trust, snapshots, slots, landing intents, undo data.
// It follows a project that is renamed or moved, and is not that of another project that takes its path.
Path state_folder_of(const Path& project);
// Makes that folder, readable by its owner alone.
Result<Path> make_state_folder(const Path& project);

}  // namespace korun::config
