#pragma once

#include "observe/envelope.hpp"
#include "observe/screen.hpp"

namespace korun::observe {

constexpr std::string_view frame_topic = "vision/frame";

// Not yet signed. Its id is the same for each frame of one peer's monitor.
MeshEnvelope frame_envelope(const ScreenFrame& frame, const std::string& peer);

// The latest frame of each id, in private files. Beyond 64 frames or 32 MiB the oldest go.
struct FrameStore {
  Path folder;

  Result<> keep(const MeshEnvelope& frame) const;
  // As koru's /api/mesh/frames has them, by id.
  Json listed() const;
  Result<> clear() const;
};

}  // namespace korun::observe
