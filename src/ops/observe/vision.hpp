#pragma once

#include "observe/screen.hpp"
#include "project/project.hpp"

namespace korun::ops {

// What is empty comes from the project's .koru/config.json.
struct VisionRequest {
  std::optional<int> monitor;
  std::optional<bool> publishes;  // else frames are only kept for this project's grid
  std::string mesh_url;
  std::string peer;
  std::string key_file;
  double interval_seconds = 0;  // raised to 30
  int max_frames = 0;           // zero for no end
  std::function<void(const observe::ScreenFrame&)> on_frame;
};

// With KORU_VISION_PROVIDER and KORU_VISION_SCALE. Fault::bad_input if nothing here could capture the screen.
Result<observe::CaptureRequest> capture_settings();

Result<> capture_once(const project::Caller& caller, const VisionRequest& request);
// Until the caller stops, or `max_frames`. A failure that may pass is a notice. Gives the number of frames.
Result<int> capture_repeatedly(const project::Caller& caller, const VisionRequest& request);

// These two capture nothing. {ranked, providers}, and koru's /api/mesh/diagnostics.
Json screenshot_tools_json();
Result<Json> capture_diagnostics(const project::Caller& caller);
// Takes a picture with the named tool, or each that is usable, and keeps none. {target, results, ok_count, fail_count}.
Result<Json> try_screenshot_tools(const project::Caller& caller, const std::string& name, double scale);

}  // namespace korun::ops
