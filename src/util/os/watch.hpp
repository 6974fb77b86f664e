#pragma once

#include "util/os/files.hpp"

namespace korun {

// Tells whether anything was written, made, removed or renamed directly in some folders. When it cannot know, such as
// past the system's limit on watches, the answer is yes. A write counts once its file is closed or unmapped.
class FolderWatch {
 public:
  // Adding a folder twice is harmless.
  void add(const Path& folder);
  // Since the last call. With no folder added, the answer is yes.
  bool take_changed();

 private:
  Fd events_;
  bool blind_ = false;
};

}  // namespace korun
