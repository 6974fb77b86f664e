#pragma once

#include "domain/event.hpp"
#include "util/os/confined.hpp"

namespace korun::scan {

class IgnoreRules;

// A project's files, read where they lie. It needs no repository, runs none of them and follows no link.
class ScanInput {
 public:
  static Result<ScanInput> of(const Path& folder, const Context& context);

  const Path& folder() const { return folder_; }
  const Context& context() const { return *context_; }
  // Sorted, without what .gitignore files or .koruignore leave out, or dependencies and build output.
  const Strings& files() const { return files_; }
  // Without a BOM. Empty if it is missing, too large, or behind a link.
  std::optional<std::string> read(const std::string& path, std::size_t limit) const;

 private:
  ScanInput(Path folder, ConfinedFolder root, const Context& context)
      : folder_(std::move(folder)), root_(std::move(root)), context_(&context) {}
  void list_without_git(const std::string& prefix, IgnoreRules rules);

  Path folder_;
  ConfinedFolder root_;
  const Context* context_;
  Strings files_;
};

}  // namespace korun::scan
