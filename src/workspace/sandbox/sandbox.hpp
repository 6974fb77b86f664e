#pragma once

#include "config/settings.hpp"
#include "workspace/sandbox/memory_watch.hpp"
#include "workspace/site.hpp"

namespace korun::workspace {

struct Mount {
  // A hidden file reads as empty, and a hidden folder has nothing in it.
  enum class Kind { writable, read_only, copy_on_write, hidden };
  Kind kind;
  Path source;
  Path target;
};

// Runs commands through bubblewrap: the system read-only, no network, and no home folder but for the tools in it.
class Sandbox {
 public:
  // Tries one out, and says how to fix it if that fails. With `enabled` false, commands run unconfined.
  static Result<Sandbox> prepare(const Repository& repository, const Needs& needs, bool enabled);

  bool enabled() const { return enabled_; }
  // No command sees it from now on, wherever it lies.
  void hide(Path path) { private_.push_back(std::move(path)); }
  void set_limits(const config::Limits& limits) { limits_ = limits; }
  // Whether a path outside the repository is one that `access.read` would have to name.
  bool withholds(const Path& path, const config::Access& access) const;
  // The few variables that tools need, and those that `access` names.
  Environment environment(const config::Access& access) const;
  // `cache` becomes ~/.cache. `command.cwd` is a path inside the sandbox. A command that passes a limit is ended, what
  // it wrote is removed, and its output says so.
  Result<Exit> run(Command command, const config::Access& access, const Path& cache, std::vector<Mount> mounts,
                   const Scope& scope) const;

 private:
  enum class Overlays { by_bubblewrap, by_korun, none };

  Strings arguments(const config::Access& access, const Path& cache, const std::vector<Mount>& mounts) const;
  Path path_to_read(const std::string& name) const;
  MemoryWatch memory_watch(const std::vector<Mount>& mounts) const;
  Result<Exit> start(Command command, const config::Access& access, const Path& cache, std::vector<Mount> mounts,
                     const Scope& scope) const;

  bool enabled_ = false;
  bool sizes_tmpfs_ = true;  // since bubblewrap 0.7
  config::Limits limits_;
  Overlays overlays_ = Overlays::none;
  Path program_;
  Path root_;
  Path project_;
  Strings passed_variables_;
  std::vector<Path> hidden_;
  std::vector<Path> tool_roots_;
  std::vector<Path> private_;  // hidden even inside a tool root
};

}  // namespace korun::workspace
