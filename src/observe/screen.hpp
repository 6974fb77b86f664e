#pragma once

#include "observe/picture.hpp"
#include "util/core/scope.hpp"
#include "util/core/text.hpp"

// Pictures of the user's screen, taken by the desktop's own programs.
namespace korun::observe {

// x11, wayland or unknown.
std::string session_type();

struct ScreenshotTool {
  std::string name;
  std::string package;
  Strings run;
  bool fits_session = false;
  bool installed = false;

  bool usable() const { return fits_session && installed; }
};

std::vector<ScreenshotTool> screenshot_tools();
// Those that can work here, in the order to try them; or only the one that is named. Never empty.
Result<std::vector<ScreenshotTool>> usable_screenshot_tools(const std::string& name);

struct Monitor {
  std::string output;
  PictureArea area;
};

// As xrandr lists them. Empty without it, and under Wayland.
std::vector<Monitor> list_monitors(const Scope& scope);

struct ScreenFrame {
  int number = 0;
  Monitor monitor;
  int width = 0;
  int height = 0;
  std::string tool;
  std::string png;
};

struct CaptureRequest {
  std::optional<int> monitor;  // else each
  std::string tool;            // else the first that works
  double scale = 0.2;
};

// Where the monitors are not known, the whole desktop is monitor 0.
Result<std::vector<ScreenFrame>> capture_screen(const CaptureRequest& request, const Scope& scope);

}  // namespace korun::observe
