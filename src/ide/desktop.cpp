#include "ide/desktop.hpp"

#include "util/formats/dotenv.hpp"

namespace korun::ide {
namespace {

DesktopWindow window_described(const std::string& tool, std::string_view id, const std::stop_token& stop) {
  const auto ask = [&](const char* verb) {
    return std::string(trim(run_desktop_tool({tool, verb, std::string(id)}, stop).value_or("")));
  };
  return {std::string(id), parse_integer(ask("getwindowpid")).value_or(0), ask("getwindowname")};
}

Result<DesktopWindow> focused_on_x11(const std::stop_token& stop) {
  const std::string id(trim(TRY(run_desktop_tool({"xdotool", "getwindowfocus", "-f"}, stop))));
  DesktopWindow window = window_described("xdotool", id, stop);
  if (window.pid != 0) return window;
  // Java gives the focus to a nameless child of its window.
  if (const auto outer = run_desktop_tool({"xdotool", "getwindowfocus"}, stop))
    window = window_described("xdotool", trim(*outer), stop);
  window.id = id;
  return window;
}

const Json* focused_sway_node(const Json& node) {
  if (field(node, "focused") == true) return &node;
  for (const char* key : {"nodes", "floating_nodes"}) {
    for (const auto& child : field(node, key)) {
      if (const Json* found = focused_sway_node(child)) return found;
    }
  }
  return nullptr;
}

DesktopWindow window_in_json(const Json& node, const char* id, const char* title) {
  return {dump_json(field(node, id)), static_cast<std::int64_t>(number_at(node, "pid")), text_at(node, title)};
}

}  // namespace

DesktopKind desktop_kind() {
  // Under Wayland, X11 knows only the last of its own windows to have had the focus.
  if (variable("WAYLAND_DISPLAY").empty() && variable("XDG_SESSION_TYPE") != "wayland")
    return variable("DISPLAY").empty() ? DesktopKind::none : DesktopKind::x11;
  if (!variable("SWAYSOCK").empty()) return DesktopKind::sway;
  if (!variable("HYPRLAND_INSTANCE_SIGNATURE").empty()) return DesktopKind::hyprland;
  return variable("XDG_CURRENT_DESKTOP").contains("KDE") ? DesktopKind::kde : DesktopKind::other_wayland;
}

Result<std::string> run_desktop_tool(const Strings& argv, const std::stop_token& stop, const std::string& input) {
  Command command{.argv = argv,
                  .input = input,
                  .timeout = std::chrono::seconds(input.empty() ? 10 : 60),
                  .streams = Command::Streams::separate,
                  .output_limit = std::size_t{16} << 20U};
  // They read their text in the locale's encoding.
  command.environment["LC_ALL"] = "C.UTF-8";
  const Exit exit = TRY(run_process(command, {stop}));
  if (exit.succeeded()) return exit.out;
  return fail("{} {}: {}", argv[0], exit.timed_out ? "gave no answer" : "failed", shorten(first_line(exit.err), 300));
}

std::string focus_tool() {
  static const std::map<DesktopKind, std::string> tools = {{DesktopKind::x11, "xdotool"},
                                                           {DesktopKind::sway, "swaymsg"},
                                                           {DesktopKind::hyprland, "hyprctl"},
                                                           {DesktopKind::kde, "kdotool"}};
  return tools.contains(desktop_kind()) ? tools.at(desktop_kind()) : "";
}

Result<DesktopWindow> focused_window(const std::stop_token& stop) {
  const std::string tool = focus_tool();
  switch (desktop_kind()) {
    case DesktopKind::x11:
      return focused_on_x11(stop);
    case DesktopKind::sway: {
      const Json tree = TRY(parse_json(TRY(run_desktop_tool({tool, "-t", "get_tree"}, stop)), "sway's tree"));
      const Json* node = focused_sway_node(tree);
      return node == nullptr ? DesktopWindow() : window_in_json(*node, "id", "name");
    }
    case DesktopKind::hyprland:
      return window_in_json(TRY(parse_json(TRY(run_desktop_tool({tool, "-j", "activewindow"}, stop)), "the window")),
                            "address", "title");
    case DesktopKind::kde:
      return window_described(tool, trim(TRY(run_desktop_tool({tool, "getactivewindow"}, stop))), stop);
    default:
      return fail("this desktop does not tell which window has the focus");
  }
}

Result<std::pair<ScreenPoint, DesktopWindow>> pointer_place(const std::stop_token& stop) {
  if (desktop_kind() != DesktopKind::x11) return fail("the pointer's place can be read only on X11");
  Environment told;
  for (auto& [name, value] : parse_dotenv(TRY(run_desktop_tool({"xdotool", "getmouselocation", "--shell"}, stop))))
    told[name] = std::move(value);
  const auto number = [&](const char* name) { return static_cast<int>(parse_integer(told[name]).value_or(0)); };
  return std::pair(ScreenPoint{number("X"), number("Y")}, window_described("xdotool", told["WINDOW"], stop));
}

}  // namespace korun::ide
