#pragma once

#include <list>
#include <mutex>
#include <thread>

#include "agent/tools/tool_context.hpp"

namespace korun::tools {

// Commands that run on while the conversation does, and end with it. Errors are worded for the model.
class BackgroundJobs {
 public:
  struct News {
    std::string output;  // whole lines, not given before
    std::string ending;  // empty while it runs
  };

  explicit BackgroundJobs(const ToolContext& tool_context) : tool_context_(tool_context) {}

  // Its number, from 1.
  Result<std::size_t> start(ShellCall call, const Scope& scope);
  // Waits up to `patience` for output or the end, as a model has no other way to wait.
  Result<News> take_news(std::size_t number, Duration patience, const Scope& scope);
  Result<> stop(std::size_t number);
  void stop_all();

 private:
  struct Running {
    std::mutex mutex;
    std::string unread;
    std::string ending;
    std::jthread thread;  // last, so that it ends before the rest is gone
  };

  Result<Running*> find(std::size_t number);

  const ToolContext& tool_context_;
  std::list<Running> jobs_;
};

// Such as "[exit code 1]".
std::string ending_of(const Exit& exit, Duration timeout);

}  // namespace korun::tools
