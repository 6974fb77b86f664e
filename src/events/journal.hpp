#pragma once

#include "base/files.hpp"
#include "events/event.hpp"

namespace korun {

// Appends to .koru/events/observability.jsonl in koru's envelope, from any thread or process. At 16 MiB the file
// becomes observability.1.jsonl, replacing the one before.
class Journal {
 public:
  explicit Journal(const Path& project);
  Result<> append(const Event& event) const;

 private:
  Path folder_;
  std::string correlation_;
};

}  // namespace korun
