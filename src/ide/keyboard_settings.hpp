#pragma once

#include "domain/event.hpp"
#include "ide/desktop.hpp"
#include "ide/ide_table.hpp"

// Where to click and what to press, in koru's files.
namespace korun::ide {

// [submit_keys] of koru/autopilot.toml, else the table's. A malformed file gets a notice, and counts for nothing.
std::string submit_key_of(const IdeRow& ide, const Context& context);

Path calibration_file(const Path& folder);
// From the project's file, else the user's.
std::optional<ScreenPoint> calibrated_point(const std::string& profile, const Path& project);
// Keeps the file's other profiles.
Result<> save_calibration(const Path& file, const std::string& profile, ScreenPoint point, const Scope& scope);

}  // namespace korun::ide
