#pragma once

#include "util/core/scope.hpp"
#include "util/os/files.hpp"

namespace korun::config {

struct KeyChange {
  Strings path;  // matches the file's keys in any letter case
  Json value;    // null removes the key
};

// The text of a YAML file, which may be missing, with those changes and no others.
Result<std::string> with_keys_changed(const Path& file, const std::vector<KeyChange>& changes);

// Held from reading one of the project's settings files until it is written, so that no other change is overwritten.
Result<Fd> lock_own_files(const Path& project);

// Announces and writes a file of the project. Refuses one that a link would put somewhere else.
Result<> write_own_file(const Path& project, std::string_view name, std::string_view text, const Scope& scope);

}  // namespace korun::config
