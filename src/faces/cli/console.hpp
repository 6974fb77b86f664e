#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "faces/cli/command.hpp"
#include "journal/remarks.hpp"
#include "project/project.hpp"

namespace korun::cli {

// Shows events as they come: plain lines in a pipe, and on a terminal also a live line for each thing under way.
class Console {
 public:
  // A command whose result is JSON gives stderr, which keeps its output clean.
  explicit Console(const Invocation& invocation, std::FILE* stream = stdout);
  Console(const Console&) = delete;
  ~Console() { finish(); }

  const project::Caller& caller() const { return caller_; }
  // Prints above the live lines, and ends those that belong to no ticket. `text` must be printable.
  void say(std::string_view text);
  // Everything that is typed or piped in up to its end; empty on a stop.
  std::string ask_at_length(const std::string& question);
  // As read_draft. Events that come meanwhile are shown afterwards. `prompt` must be printable.
  std::optional<std::string> ask_draft(const std::string& prompt, const std::stop_token& stop,
                                       std::optional<Time> deadline = {});
  // Whether each result of the agent's tools, and each request's tokens, get a line.
  void show_details(bool shown) { details_ = shown; }
  // Takes the live lines away for good. Call it before printing a result.
  void finish();

 private:
  struct Activity {
    std::string text;
    Stopwatch watch;
  };

  void show(const Event& event);
  void print(const Event& event);
  std::string erase_live();
  std::string draw_live();

  std::FILE* stream_;
  project::Caller caller_;
  std::mutex mutex_;                        // guards the stream and all below
  std::map<std::string, Activity> active_;  // by ticket
  std::condition_variable_any busy_;
  bool details_ = false;
  bool mid_line_ = false;                   // the agent's text has not ended its line
  std::optional<std::vector<Event>> held_;  // while the user types
  std::size_t live_lines_ = 0;
  std::size_t frame_ = 0;
  std::jthread ticker_;
};

}  // namespace korun::cli
