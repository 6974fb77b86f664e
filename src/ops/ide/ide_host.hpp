#pragma once

#include "project/project.hpp"

// Making this machine ready to have its IDEs driven.
namespace korun::ops {

// {ok, session, backends, selected_backend, ides, terminal_ide, missing_packages, advice}
Json survey_ide_host();
// The survey, with the `command` that installs what is missing, and runs it unless this is a dry run.
Result<Json> install_ide_host_packages(const project::Caller& caller, bool dry_run);

struct CalibrationRequest {
  std::string ide = "auto";
  double delay = 5;
  std::string file;    // in place of the user's
  std::string prompt;  // typed there at once, as a trial
};

// Waits, then saves where the pointer is, if that is over the IDE's window.
Result<Json> calibrate_ide(const project::Caller& caller, const CalibrationRequest& request);
// Each of `ides` in turn, which is a list with commas, or "auto" for those that are running. Gives {ok, targets}.
Result<Json> calibrate_ides(const project::Caller& caller, const std::string& ides, CalibrationRequest request);

// A systemd user unit for the daemon of the caller's project.
std::string autopilot_unit(const project::Caller& caller, const std::string& socket);
// `file` is empty for the usual place. Gives where it went.
Result<Path> install_autopilot_unit(const project::Caller& caller, const std::string& socket, const std::string& file,
                                    bool replaces);

}  // namespace korun::ops
