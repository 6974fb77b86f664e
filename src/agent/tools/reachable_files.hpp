#pragma once

#include <span>

#include "agent/tools/result_cache.hpp"
#include "agent/tools/tool_context.hpp"
#include "util/os/confined.hpp"

namespace korun::tools {

// The files that a model may touch, by the paths that it writes. Errors are worded for the model.
class ReachableFiles {
 public:
  static Result<ReachableFiles> open(const ToolContext& tool_context);
  // A copy that adds all that it looks at to `sources`.
  ReachableFiles recording(ResultSources& sources) const;

  // The real relative path. Refuses one that leads outside, or is hidden as written or through a link.
  Result<Path> locate(std::string_view written) const;
  // Refuses read-only paths too.
  Result<Path> locate_to_write(std::string_view written) const;
  // The same, but a link at the end is not followed, and a folder must hold nothing that is protected.
  Result<Path> locate_entry(std::string_view written) const;

  // The rest take located paths.
  bool hidden(std::string_view path) const;
  bool writable(std::string_view path) const { return !hidden(path) && !rules_.read_only(path); }
  // Refuses a folder if anything in it would be protected at `place`.
  Result<> check_contents(const Path& folder, const Path& place) const;
  const ConfinedFolder& folder() const { return *folder_; }
  bool is_folder(const Path& path) const { return folder_->is_folder(path); }
  Result<Stamp> stamp(const Path& path) const;
  Result<std::vector<ConfinedFolder::Child>> list(const Path& folder) const;
  // Refuses binary files. Fault::missing if there is none.
  Result<std::string> read(const Path& path) const;
  // Gives `visit` the index and text of each that can be read, on several threads at once.
  void read_each(std::span<const Path> paths, const std::function<void(std::size_t, std::string_view)>& visit) const;
  // Visits files in order until `visit` returns false. Skips links, installed packages, caches and ignored folders.
  void walk(const Path& folder, const std::function<bool(const Path&)>& visit) const;

 private:
  ReachableFiles(ConfinedFolder folder, const ToolContext& tool_context);
  Result<Path> relative(std::string_view written) const;
  Result<> check_writable(const Path& path) const;
  ResultSources::value_type source_of(const Path& path) const;
  void record(const Path& path) const;
  std::string where_else(const Path& path) const;

  std::shared_ptr<const ConfinedFolder> folder_;
  Path real_folder_;
  Path shown_folder_;
  config::PathRules rules_;
  ResultSources* sources_ = nullptr;
};

}  // namespace korun::tools
