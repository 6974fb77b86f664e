#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun {

// A JSON file that carries the version of its format. Null if there is none; a later version is refused.
Result<Json> read_record(const Path& path, int version);
Result<> write_record(const Path& path, int version, const Json& fields, Durability durability = Durability::synced);

}  // namespace korun
