#pragma once

#include "workspace/sandbox/sandbox.hpp"

namespace korun::workspace {

struct SlotCommand {
  Strings argv;
  // Added to the sandbox's few. In values, {root}, {project}, {exchange} and {build} become those folders' paths.
  Environment environment;
  config::Access access;
  Duration timeout = std::chrono::minutes(10);
  std::size_t output_limit = std::size_t{1} << 20U;
  std::function<void(std::string_view)> on_output;
  std::vector<Mount> mounts;  // laid over the rest
  bool read_only = false;     // the repository's files cannot be written
  int input_fd = -1;
  Command::Streams streams = Command::Streams::merged;
  std::string input;
  bool as_for_the_user = false;  // nothing tells it to do without colour, which a test may expect
};

// Where commands find korun's own folders.
inline const Path inside_sandbox = "/run/korun";

// Files that commands see at the repository's own path: a slot's, or the checkout's.
struct Stage {
  const Site& site;
  const Sandbox& sandbox;
  Path files;
  Path folder;  // holds `exchange` and `build`
  std::string cache;

  Path seen_root() const { return sandbox.enabled() ? site.repository.root : files; }
  Path seen_project() const;
  // In the project's folder. `mounts` lie between the files and the command's own.
  Result<Exit> run(const SlotCommand& command, const std::vector<Mount>& mounts, const Scope& scope) const;
};

}  // namespace korun::workspace
