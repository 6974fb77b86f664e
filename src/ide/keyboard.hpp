#pragma once

#include "domain/event.hpp"
#include "ide/desktop.hpp"
#include "ide/drive.hpp"
#include "ide/ide_table.hpp"

// Typing a prompt, for IDEs with no plugin.
namespace korun::ide {

// Each as {name, available, reason}.
Json keyboard_backends();
// The one to use here, or why there is none.
Result<std::string> keyboard_backend();
// The programs that typing needs on this desktop, installed or not.
Strings keyboard_programs();

// The IDE that `window` belongs to. An error unless that is `ide` and, if a project is given, the title names it.
Result<const IdeRow*> confirm_window(const DesktopWindow& window, const std::string& ide, const Path& project);

struct TypingOptions {
  std::string profile;               // the calibration to use; empty for the IDE's own, if it has one
  std::optional<ScreenPoint> point;  // in place of any calibration
  bool dry_run = false;
};

// Gives the reply to the drive. Keys go only to a window that has the focus and is confirmed; it asks again before each
// piece of the text and before the submit key, and never moves the focus.
Json type_into_ide(const DriveRequest& request, const TypingOptions& options, const Context& context);

}  // namespace korun::ide
