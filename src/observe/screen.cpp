#include "observe/screen.hpp"

#include "ide/desktop.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/temporary.hpp"
#include "util/process/process.hpp"

namespace korun::observe {
namespace {

Result<Picture> take_screenshot(const ScreenshotTool& tool, const Scope& scope) {
  const TemporaryFolder scratch = TRY(TemporaryFolder::make());
  Command command{.argv = tool.run, .timeout = std::chrono::seconds(20)};
  command.argv.push_back(scratch.path() / "screen.png");
  const Exit exit = TRY(run_process(command, scope));
  if (exit.timed_out) return fail("it took more than {}", format_duration(command.timeout));
  if (!exit.succeeded()) return fail("exit {}: {}", exit.code, shorten(first_line(exit.out), 200));
  return Picture::from_png(TRY(read_file(command.argv.back())));
}

Result<std::vector<ScreenFrame>> frames_of(const Picture& desktop, const CaptureRequest& request,
                                           const std::string& tool, const Scope& scope) {
  auto monitors = list_monitors(scope);
  if (monitors.empty() || !std::ranges::all_of(monitors, [&](const Monitor& each) { return desktop.holds(each.area); }))
    monitors = {{"", {0, 0, desktop.width, desktop.height}}};
  if (request.monitor >= std::ssize(monitors)) {
    return fail(Fault::bad_input, "there is no monitor {}; this desktop has {}, counted from 0", *request.monitor,
                monitors.size());
  }
  std::vector<ScreenFrame> frames;
  for (int number = 0; number < std::ssize(monitors); ++number) {
    if (request.monitor.value_or(number) != number) continue;
    const Picture small = desktop.part(monitors[number].area, request.scale);
    std::string png = TRY(small.png());
    frames.push_back({number, monitors[number], small.width, small.height, tool, std::move(png)});
  }
  return frames;
}

}  // namespace

std::string session_type() {
  const ide::DesktopKind kind = ide::desktop_kind();
  return kind == ide::DesktopKind::none ? "unknown" : kind == ide::DesktopKind::x11 ? "x11" : "wayland";
}

std::vector<ScreenshotTool> screenshot_tools() {
  static const Json table = *parse_yaml(
#include "observe/screenshot_tools.yaml.inc"
      , "screenshot_tools.yaml");
  std::vector<ScreenshotTool> tools;
  for (const auto& row : table) {
    const Strings run = strings_at(row, "run");
    tools.push_back({text_at(row, "name"), text_at(row, "package"), run,
                     has(strings_at(row, "sessions"), session_type()),
                     find_program(run.front(), variable("PATH")).has_value()});
  }
  return tools;
}

Result<std::vector<ScreenshotTool>> usable_screenshot_tools(const std::string& name) {
  if (ide::desktop_kind() == ide::DesktopKind::none)
    return fail(Fault::bad_input, "there is no screen to capture: neither DISPLAY nor WAYLAND_DISPLAY is set");
  std::vector<ScreenshotTool> usable;
  Strings packages;
  for (const auto& tool : screenshot_tools()) {
    if (!tool.fits_session || (!name.empty() && tool.name != name)) continue;
    packages.push_back(tool.package);
    if (tool.installed) usable.push_back(tool);
  }
  if (packages.empty()) {
    return fail(Fault::bad_input, "'{}' is no screenshot tool for {}; `korun observe providers` lists them", name,
                session_type());
  }
  if (usable.empty())
    return fail(Fault::bad_input, "no screenshot tool was found. Install one of: {}", join(packages, ", "));
  return usable;
}

std::vector<Monitor> list_monitors(const Scope& scope) {
  static const Pattern line(R"((?m)^ *\d+: \S+ (\d{1,5})/\d+x(\d{1,5})/\d+\+(\d{1,5})\+(\d{1,5}) *([\w.-]*))");
  if (ide::desktop_kind() != ide::DesktopKind::x11) return {};
  const std::string listing = ide::run_desktop_tool({"xrandr", "--listmonitors"}, scope.stop).value_or("");
  std::vector<Monitor> monitors;
  for (const auto& groups : line.find_all(listing)) {
    const auto number = [&](std::size_t group) { return static_cast<int>(parse_integer(groups[group]).value_or(0)); };
    monitors.push_back({std::string(groups[5]), {number(3), number(4), number(1), number(2)}});
  }
  return monitors;
}

Result<std::vector<ScreenFrame>> capture_screen(const CaptureRequest& request, const Scope& scope) {
  Strings failures;
  for (const auto& tool : TRY(usable_screenshot_tools(request.tool))) {
    const auto desktop = take_screenshot(tool, scope);
    if (desktop) return frames_of(*desktop, request, tool.name, scope);
    if (desktop.error().fault == Fault::cancelled) return std::unexpected(desktop.error());
    failures.push_back(fmt::format("{}: {}", tool.name, desktop.error().message));
  }
  return fail(Fault::unavailable, "the screen could not be captured. {}", join(failures, "; "));
}

}  // namespace korun::observe
