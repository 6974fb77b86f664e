#pragma once

#include "util/os/files.hpp"

// Copy-on-write folders for a bubblewrap older than 0.11, which cannot make them. A process of korun's mounts them in a
// namespace of its own, and then becomes bubblewrap, which binds them.
namespace korun::workspace {

constexpr std::string_view overlay_flag = "--lay-overlays";

// What goes before bubblewrap's command line.
Strings overlay_arguments(const std::vector<Path>& folders);
// Where bubblewrap finds the overlay of the folder at that index.
Path overlay_place(std::size_t index);
// `arguments` are those after overlay_flag. Returns only on failure.
Error become_overlaid_command(char** arguments);

}  // namespace korun::workspace
