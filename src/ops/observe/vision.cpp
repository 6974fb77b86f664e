#include "ops/observe/vision.hpp"

#include <charconv>

#include "observe/hub.hpp"
#include "observe/private_files.hpp"
#include "ops/observe/mesh.hpp"
#include "util/formats/url.hpp"
#include "util/os/confined.hpp"
#include "util/os/environment.hpp"

namespace korun::ops {
namespace {

constexpr double shortest_capture_interval = 30;
// Empty after a capture that went well, and else the error.
constexpr std::string_view capture_outcome_file = "vision.error";

Result<> check_capture_scale(double scale) {
  if (scale >= 0.05 && scale <= 1) return {};
  return fail(Fault::bad_input, "the scale (KORU_VISION_SCALE or --scale) must be a number from 0.05 to 1");
}

struct ScreenCapturer {
  MeshHome home;
  observe::CaptureRequest capture;
  std::string key;  // empty unless frames are published
  Context context;

  static Result<ScreenCapturer> open(const project::Caller& caller, const VisionRequest& request) {
    MeshHome home = TRY(MeshHome::of(caller));
    observe::CaptureRequest capture = TRY(capture_settings());
    capture.monitor = request.monitor;
    std::string key;
    if (request.publishes.value_or(home.publishes || !request.mesh_url.empty())) {
      const auto saved = Url::parse(replace_all(home.relay_url, "ws://", "http://"));
      if (request.mesh_url.empty() && !(saved && saved->is_loopback())) {
        return fail(Fault::bad_input,
                    "a project's file cannot send your screen away; if you mean it, add --mesh-url {}", home.relay_url);
      }
      key = TRY(observe::read_mesh_key(request.key_file.empty() ? home.key_file : Path(request.key_file)));
    }
    if (!request.mesh_url.empty()) home.relay_url = request.mesh_url;
    if (!request.peer.empty()) home.peer = request.peer;
    return ScreenCapturer{home, capture, key, Context::of(caller.sink, caller.stop)};
  }

  Result<> deliver(const VisionRequest& request, int& count) const {
    for (const auto& frame : TRY(observe::capture_screen(capture, context))) {
      observe::MeshEnvelope envelope = observe::frame_envelope(frame, home.peer);
      envelope.sign(key);
      if (key.empty()) TRY(home.store().keep(envelope));
      if (!key.empty()) TRY(observe::publish_envelope(home.relay_url, envelope, key, {}, context));
      request.on_frame(frame);
      if (++count == request.max_frames) break;
    }
    return {};
  }

  Result<> capture_frames(const VisionRequest& request, int& count) const {
    auto done = deliver(request, count);
    if (!context.stop.stop_requested())
      TRY(observe::write_private_file(home.run_folder() / capture_outcome_file, done ? "" : done.error().message));
    return done;
  }
};

}  // namespace

Result<observe::CaptureRequest> capture_settings() {
  observe::CaptureRequest request{.tool = lower(trim(variable("KORU_VISION_PROVIDER")))};
  if (request.tool == "auto") request.tool.clear();
  const std::string scale = replace_all(trim(variable("KORU_VISION_SCALE")), ",", ".");
  const char* end = scale.data() + scale.size();
  if (std::from_chars(scale.data(), end, request.scale).ptr != end) request.scale = 0;
  TRY(check_capture_scale(request.scale));
  TRY(observe::usable_screenshot_tools(request.tool));
  return request;
}

Result<> capture_once(const project::Caller& caller, const VisionRequest& request) {
  int count = 0;
  return TRY(ScreenCapturer::open(caller, request)).capture_frames(request, count);
}

Result<int> capture_repeatedly(const project::Caller& caller, const VisionRequest& request) {
  const ScreenCapturer capturer = TRY(ScreenCapturer::open(caller, request));
  const double wanted = request.interval_seconds > 0 ? request.interval_seconds : capturer.home.interval_seconds;
  if (wanted > 0 && wanted < shortest_capture_interval)
    capturer.context.notice(fmt::format("the interval is raised to {} s", shortest_capture_interval));
  int count = 0;
  do {
    const auto done = capturer.capture_frames(request, count);
    if (done || caller.stop.stop_requested()) continue;
    if (done.error().fault == Fault::bad_input) return std::unexpected(done.error());
    capturer.context.notice(done.error().message);
  } while ((request.max_frames == 0 || count < request.max_frames) &&
           sleep_for(from_seconds(std::max(wanted, shortest_capture_interval)), caller.stop));
  return count;
}

Json screenshot_tools_json() {
  Strings ranked;
  Json rows = Json::array();
  for (const auto& tool : observe::screenshot_tools()) {
    if (tool.usable()) ranked.push_back(tool.name);
    rows.push_back({{"name", tool.name},
                    {"available", tool.usable()},
                    {"rank", tool.usable() ? Json(ranked.size()) : Json()},
                    {"streams", false},
                    {"reason", !tool.fits_session ? "not for this session"
                               : tool.installed   ? "ready"
                                                  : "not installed"},
                    {"install_hint", tool.fits_session && !tool.installed ? "package " + tool.package : ""}});
  }
  return {{"ranked", ranked}, {"providers", rows}};
}

Result<Json> capture_diagnostics(const project::Caller& caller) {
  const auto folder = ConfinedFolder::open(TRY(MeshHome::of(caller)).run_folder());
  const auto error = folder ? folder->read(capture_outcome_file, 65536) : std::unexpected(folder.error());
  const bool is_blocked = error && !error->empty();
  const auto settings = capture_settings();
  Json monitors = Json::array();
  for (const auto& [output, area] : observe::list_monitors({caller.stop}))
    monitors.push_back({{"id", monitors.size()}, {"output", output}, {"width", area.width}, {"height", area.height}});
  const Json tools = screenshot_tools_json();
  return Json{{"session_type", observe::session_type()},
              {"monitors", monitors},
              {"ranked_providers", tools["ranked"]},
              {"providers", tools["providers"]},
              {"last_error", is_blocked ? Json(*error) : Json()},
              {"status", is_blocked ? "blocked"
                         : error    ? "ok"
                                    : "no-log"},
              {"hint", settings ? "" : settings.error().message}};
}

Result<Json> try_screenshot_tools(const project::Caller& caller, const std::string& name, double scale) {
  TRY(check_capture_scale(scale));
  Json results = Json::array();
  std::size_t good = 0;
  for (const auto& tool : TRY(observe::usable_screenshot_tools(name))) {
    const auto frames =
        observe::capture_screen({.tool = tool.name, .scale = scale}, Context::of(caller.sink, caller.stop));
    Json result = {{"name", tool.name}, {"ok", frames.has_value()}};
    if (frames) {
      ++good;
      const observe::ScreenFrame& first = frames->front();
      result.update({{"frame_count", frames->size()},
                     {"bytes", first.png.size()},
                     {"width", first.width},
                     {"height", first.height}});
    } else {
      result["error"] = frames.error().message;
    }
    results.push_back(result);
  }
  return Json{{"target", name.empty() ? "all" : name},
              {"results", results},
              {"ok_count", good},
              {"fail_count", results.size() - good}};
}

}  // namespace korun::ops
