#pragma once

#include "util/os/files.hpp"

namespace korun::observe {

// Makes `folder` for its owner alone, and hides it from git. Refuses one that a link would put somewhere else.
Result<> make_private_folder(const Path& folder);
// With mode 0600, in such a folder. Readers see the old bytes or the new.
Result<> write_private_file(const Path& file, std::string_view bytes);

}  // namespace korun::observe
