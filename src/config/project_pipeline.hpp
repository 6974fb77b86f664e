#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::config {

// What koru.yaml tells a reader: {path, schema, extends_profile, phases, autonomy_strategy}. None of its commands is
// ever run. Null if there is no such file.
Result<Json> read_project_pipeline(const Path& project);

}  // namespace korun::config
