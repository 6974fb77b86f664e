#pragma once

#include <thread>

#include "agent/tools/reachable_files.hpp"
#include "project/project.hpp"

namespace korun::chat {

// The files that a prompt can mention as @path or @"a path": those that the agent could read itself.
class ChatFiles {
 public:
  static Result<std::unique_ptr<ChatFiles>> open(const project::Project& project);
  ChatFiles(tools::ToolContext tool_context, tools::ReachableFiles files, Context context);

  // To be sent after the prompt. A mention that cannot be attached is a notice.
  std::string attachments_for(std::string_view prompt, const Context& context) const;
  Result<std::string> read(const std::string& path) const;

  // Whole mentions, the best first. The first call starts a listing, which ends with the event agent.files_listed.
  // For one thread.
  Strings mentions_like(std::string_view typed);
  // The next call of mentions_like lists the files again. For any thread.
  void forget_list() { stale_ = true; }

 private:
  Result<Path> locate(const std::string& written) const;
  Result<std::string> attachment(const std::string& written) const;
  void list_files(const std::stop_token& stop);

  tools::ToolContext tool_context_;
  tools::ReachableFiles files_;
  Context context_;
  std::atomic<bool> stale_ = true;
  std::mutex mutex_;                                        // guards `paths_`
  std::vector<std::pair<std::string, std::string>> paths_;  // in lower case, and as they are
  std::jthread lister_;
};

}  // namespace korun::chat
