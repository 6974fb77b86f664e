#pragma once

#include "agent/tools/registry.hpp"
#include "agent/tools/tool_caller.hpp"

namespace korun::tools {

struct ToolKit;

// The tools of one conversation, with all that they keep between calls. Whatever they started ends with it.
class Toolbox {
 public:
  // Starts the MCP servers. One that does not load is a notice.
  static Result<std::unique_ptr<Toolbox>> open(ToolContext tool_context, const Context& context);
  explicit Toolbox(std::unique_ptr<ToolKit> kit);
  ~Toolbox();

  // What each request offers. It never changes, whatever the mode, so that a server's prefix cache holds.
  static std::vector<llm::ToolSpec> offered();
  // Those, and the ones that are described only on request. A call of any of them is run.
  std::vector<llm::ToolSpec> callable() const;
  // It starts as edit. Leaving that mode ends the background jobs, which could still write.
  void set_mode(config::Mode mode);

  // One outcome for each call, in order. A mistake of the model's is an outcome; an error means that work cannot go on.
  Result<std::vector<ToolOutcome>> run(const std::vector<llm::ToolCall>& calls, ToolCaller& caller,
                                       const Context& context);
  // For a caller with no knowledge and no limits of its own.
  Result<std::vector<ToolOutcome>> run(const std::vector<llm::ToolCall>& calls, const Context& context);
  // Runs the caller's stop hooks. Gives why it must go on; empty if it may stop.
  Result<std::string> objection_to_stopping(const ToolCaller& caller, const std::string& last_words,
                                            bool objected_before, const Context& context);

 private:
  std::unique_ptr<ToolKit> kit_;
};

}  // namespace korun::tools
