#include "ide/keyboard.hpp"

#include "domain/control.hpp"
#include "ide/borrowed_keys.hpp"
#include "ide/detection.hpp"
#include "ide/keyboard_settings.hpp"
#include "util/core/pattern.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::ide {
namespace {

constexpr std::size_t largest_typed_prompt = 8000;
const Strings backend_names = {"xdotool", "wtype", "ydotool"};

// Empty if it suits this desktop.
std::string why_unsuited(const std::string& backend) {
  const DesktopKind kind = desktop_kind();
  if (kind == DesktopKind::none) return "there is no display";
  if ((kind == DesktopKind::x11) != (backend == "xdotool"))
    return backend == "xdotool" ? "it needs X11" : "it is for Wayland";
  if (kind == DesktopKind::other_wayland) return "this desktop does not tell which window has the focus";
  return kind == DesktopKind::kde && backend == "wtype" ? "KDE lacks its protocol" : "";
}

std::string why_unusable(const std::string& backend) {
  if (!switch_variable("KORU_OS_INJECTOR", true)) return "KORU_OS_INJECTOR turns typing off";
  if (std::string reason = why_unsuited(backend); !reason.empty()) return reason;
  for (const auto& program : {backend, focus_tool()}) {
    if (!find_program(program, variable("PATH"))) return program + " is not installed";
  }
  return "";
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

Result<Strings> key_command(const std::string& backend, const std::string& window, const std::string& keys) {
  const std::string modifier = keys.contains('+') ? keys.substr(0, keys.find('+')) : "";
  const std::string key = keys.substr(keys.find('+') + 1);
  if (backend == "xdotool") return Strings{backend, "key", "--window", window, "--clearmodifiers", keys};
  const std::string held = modifier == "super" ? "logo" : modifier;
  if (backend == "wtype")
    return held.empty() ? Strings{backend, "-k", key} : Strings{backend, "-M", held, "-k", key, "-m", held};
  static const Environment codes = {{"ctrl", "29"}, {"shift", "42"}, {"alt", "56"}, {"super", "125"}};
  if (key != "Return") return fail("ydotool submits only with Return, and not with {}", key);
  if (modifier.empty()) return Strings{backend, "key", "28:1", "28:0"};
  return Strings{backend, "key", codes.at(modifier) + ":1", "28:1", "28:0", codes.at(modifier) + ":0"};
}

class Typist {
 public:
  Typist(const DriveRequest& request, const TypingOptions& options, const Context& context)
      : request_(request),
        options_(options),
        context_(context),
        // A tab would move the focus.
        text_(replace_all(printable(trim(request.text)), "\t", "    ")) {}

  Json run() {
    const auto typed = type();
    Json reply =
        typed ? Json{{"type", "ack"}, {"ok", true}, {"verification", "none"}}
              : failed_drive("keyboard_refused",
                             typed.error().message + (has_typed_ ? "; the prompt was cut short, and not submitted"
                                                                 : "; nothing was typed"));
    reply["delivered"] = has_typed_;
    reply.update(facts_);
    return reply;
  }

 private:
  Result<> prepare() {
    backend_ = TRY(keyboard_backend());
    facts_["backend"] = backend_;
    if (text_.size() > largest_typed_prompt) return fail("at most {} bytes can be typed", largest_typed_prompt);
    if (backend_ == "ydotool" && !is_ascii(text_)) return fail("ydotool types only ASCII");
    const IdeRow* ide = options_.dry_run ? find_ide(request_.ide) : nullptr;
    if (ide == nullptr) {
      window_ = TRY(focused_window(context_.stop));
      ide = TRY(confirm_window(window_, request_.ide, request_.project));
    }
    const std::string profile = options_.profile.empty() ? ide->id : options_.profile;
    point_ = options_.point ? options_.point : calibrated_point(profile, request_.project);
    if (desktop_kind() != DesktopKind::x11) point_.reset();
    if (!point_ && (request_.needs_click || !options_.profile.empty())) {
      return fail(
          "the caret may not be in the chat. On X11, show korun where that is: korun autopilot calibrate --ide {}",
          ide->id);
    }
    const std::string key = submit_key_of(*ide, context_);
    if (request_.submit) submit_ = TRY(key_command(backend_, window_.id, key));
    facts_.update({{"ide", ide->id}, {"chars", text_.size()}, {"submit_key", request_.submit ? Json(key) : Json()}});
    if (point_) facts_.update({{"chat_x", point_->x}, {"chat_y", point_->y}});
    if (options_.dry_run) facts_["dry_run"] = true;
    return {};
  }

  Result<> confirm_focus() const {
    const bool is_x11 = backend_ == "xdotool";
    const std::string id = is_x11 ? TRY(run_desktop_tool({backend_, "getwindowfocus", "-f"}, context_.stop))
                                  : TRY(focused_window(context_.stop)).id;
    if (trim(id) != window_.id) return fail("the focus has left the IDE's window");
    return {};
  }

  Result<> click_chat() const {
    const auto move_to = [&](ScreenPoint point) {
      return run_desktop_tool({backend_, "mousemove", std::to_string(point.x), std::to_string(point.y)}, context_.stop);
    };
    const ScreenPoint before = TRY(pointer_place(context_.stop)).first;
    TRY(move_to(*point_));
    const DesktopWindow under = TRY(pointer_place(context_.stop)).second;
    const bool is_target = under.pid == window_.pid && under.title == window_.title;
    if (is_target) TRY(run_desktop_tool({backend_, "click", "1"}, context_.stop));
    TRY(move_to(before));
    if (!is_target) return fail("the IDE's window is not at the calibrated place; calibrate again");
    // The chat takes the caret a moment after the click.
    sleep_for(parse_duration(variable("KORU_OS_INJECTOR_POST_FOCUS_DELAY")).value_or(Duration(120)), context_.stop);
    return {};
  }

  Strings typing_command(std::string_view piece) {
    if (backend_ == "wtype") return {backend_, "-"};
    if (backend_ == "ydotool") return {backend_, "type", "--file", "-"};
    // Where xdotool must map a character itself, a long delay gives the IDE time to read it.
    const char* delay = is_ascii(piece) || borrowed_.borrow_for(piece, context_.stop) ? "4" : "400";
    // Given the window, it looks at the focus before each key, and sends none elsewhere.
    return {backend_, "type", "--window", window_.id, "--clearmodifiers", "--delay", delay, "--file", "-"};
  }

  Result<> type() {
    TRY(prepare());
    if (options_.dry_run) return {};
    Json command = control_command(Surface::desktop_gui, "type_text", {{"text", text_}, {"window", window_.title}});
    command.update(
        {{"interface_id", "os_injector_" + backend_}, {"transport", backend_}, {"target", "focused_window"}});
    context_.emit(events::ControlCommand{command});
    if (point_) TRY(click_chat());
    static const Pattern long_pieces(R"(\n|[ -~]{1,200}|(?:[\xC0-\xFF][\x80-\xBF]*){1,4})");
    static const Pattern short_pieces(R"(\n|(?:[^\n\x80-\xBF][\x80-\xBF]*){1,16})");
    // Return alone would submit the first line.
    const Strings new_line = TRY(key_command(backend_, window_.id, "shift+Return"));
    for (const auto& groups : (backend_ == "xdotool" ? long_pieces : short_pieces).find_all(text_)) {
      const std::string piece(groups[0]);
      TRY(confirm_focus());
      has_typed_ = true;
      TRY(piece == "\n" ? run_desktop_tool(new_line, context_.stop)
                        : run_desktop_tool(typing_command(piece), context_.stop, piece));
    }
    TRY(confirm_focus());
    if (request_.submit) TRY(run_desktop_tool(submit_, context_.stop));
    return {};
  }

  const DriveRequest& request_;
  const TypingOptions& options_;
  const Context& context_;
  std::string text_;
  std::string backend_;
  DesktopWindow window_;
  std::optional<ScreenPoint> point_;
  Strings submit_;
  BorrowedKeys borrowed_;
  bool has_typed_ = false;
  Json facts_ = {{"backend", nullptr}};
};

}  // namespace

Json keyboard_backends() {
  Json all = Json::array();
  for (const auto& name : backend_names) {
    const std::string reason = why_unusable(name);
    all.push_back({{"name", name}, {"available", reason.empty()}, {"reason", reason}});
  }
  return all;
}

Result<std::string> keyboard_backend() {
  const std::string forced = lower(trim(variable("KORU_INJECTOR_BACKEND")));
  if (!forced.empty() && !has(backend_names, forced))
    return fail(Fault::bad_input, "KORU_INJECTOR_BACKEND must be one of {}", join(backend_names, ", "));
  for (const auto& name : forced.empty() ? backend_names : Strings{forced}) {
    if (why_unusable(name).empty()) return name;
  }
  return fail("korun cannot type on this desktop (`korun autopilot doctor` says why)");
}

Strings keyboard_programs() {
  for (const auto& name : backend_names) {
    if (why_unsuited(name).empty()) return name == focus_tool() ? Strings{name} : Strings{name, focus_tool()};
  }
  return {};
}

Result<const IdeRow*> confirm_window(const DesktopWindow& window, const std::string& ide, const Path& project) {
  const IdeRow* owner = ide_of_process(window.pid);
  const std::string title = shorten(printable(window.title), 80);
  if (owner == nullptr || (ide != "auto" && owner->id != ide))
    return fail("the window '{}' is not {}'s", title, ide == "auto" ? "an IDE" : find_ide(ide)->label);
  // As a whole word, or the project shop would pass for shop-admin.
  const std::string name = project.filename();
  static const Pattern separators(R"([\s\[\](),/]+)");
  const auto spaced = [](const std::string& text) {
    return ' ' + std::string(trim(separators.replace_all(text, " "))) + ' ';
  };
  if (!name.empty() && !spaced(window.title).contains(spaced(name)))
    return fail("the title of {}'s window, '{}', does not name the project {}", owner->label, title, name);
  return owner;
}

Json type_into_ide(const DriveRequest& request, const TypingOptions& options, const Context& context) {
  return Typist(request, options, context).run();
}

}  // namespace korun::ide
