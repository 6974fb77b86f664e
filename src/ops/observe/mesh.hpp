#pragma once

#include "observe/frame_store.hpp"
#include "project/project.hpp"

namespace korun::ops {

// A project's side of the mesh, with what koru's .koru/config.json says of it.
struct MeshHome {
  Path project;
  Path key_file;
  std::string relay_url;
  std::string peer;
  bool publishes = false;  // `mesh` and `vision` are both enabled
  double interval_seconds = 0;

  static Result<MeshHome> of(const project::Caller& caller);
  Path run_folder() const { return project / ".koru/run"; }
  observe::FrameStore store() const { return {run_folder()}; }
};

// Keeps a key that is there, unless `replace`. Gives its file.
Result<Path> make_mesh_key(const project::Caller& caller, bool replace);

struct RelayRequest {
  std::string host = "127.0.0.1";
  int port = 9876;
  std::string key_file;  // the project's if empty
  std::function<void(const std::string& url)> on_listening;
};

// Until the caller stops. Frames are kept for the project's grid. Emits notices.
Result<> run_mesh_relay(const project::Caller& caller, const RelayRequest& request);

struct MeshMessage {
  observe::MeshEnvelope envelope;  // signed by publish_to_mesh
  std::string url = "ws://127.0.0.1:9876";
  std::string key_file;
  double listen_seconds = 2;
};

// Gives the envelopes that were heard meanwhile.
Result<std::vector<observe::MeshEnvelope>> publish_to_mesh(const project::Caller& caller, MeshMessage& message);

}  // namespace korun::ops
