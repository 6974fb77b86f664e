#pragma once

#include <map>
#include <mutex>

#include "util/os/walk.hpp"

namespace korun::tools {

// The files and folders that a result was made from, each as it was just before it was read.
using ResultSources = std::vector<std::pair<std::string, Stamp>>;

// Results that hold while their sources are unchanged. Each use looks at them again, so it does not matter who changes
// one. Threads may share it.
class ResultCache {
 public:
  std::optional<std::string> find(const std::string& key) const;
  // Keeps nothing if a source is so new that another change could leave it the same stamp. `started` is a time before
  // the first was read.
  void keep(const std::string& key, std::string text, ResultSources sources,
            std::chrono::system_clock::time_point started);

 private:
  struct Kept {
    std::string text;
    ResultSources sources;
  };

  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const Kept>> kept_;
  std::size_t weight_ = 0;  // about the bytes held
};

}  // namespace korun::tools
