#pragma once

#include "util/process/process.hpp"

// The user's screen, through the programs that can see it.
namespace korun::ide {

enum class DesktopKind { none, x11, sway, hyprland, kde, other_wayland };

DesktopKind desktop_kind();

struct DesktopWindow {
  std::string id;
  std::int64_t pid = 0;  // zero if the window does not tell
  std::string title;
};

struct ScreenPoint {
  int x = 0;
  int y = 0;
};

// Runs one of those programs. Gives what it printed.
Result<std::string> run_desktop_tool(const Strings& argv, const std::stop_token& stop, const std::string& input = "");
// The program that tells which window has the focus; empty where there is none.
std::string focus_tool();
Result<DesktopWindow> focused_window(const std::stop_token& stop);
// Only on X11: where the pointer is, and the window there.
Result<std::pair<ScreenPoint, DesktopWindow>> pointer_place(const std::stop_token& stop);

}  // namespace korun::ide
