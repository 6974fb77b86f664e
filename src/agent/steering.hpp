#pragma once

#include <map>

#include "agent/tools/toolbox.hpp"

namespace korun::agent {

// What a turn is for.
enum class TurnGoal {
  change,  // it has failed unless a file is changed
  either,  // a change or an answer
  answer,  // no file can be changed
};

// Watches one turn for the ways in which small models stray, and says what to tell them.
class Steering {
 public:
  explicit Steering(TurnGoal goal) : goal_(goal) {}

  // For a reply without calls. Empty when the turn should end with it.
  std::optional<std::string> nudge_after(const llm::ChatReply& reply);
  // Text to add to a call's result; usually none.
  std::string remark_on(const llm::ToolCall& call, const tools::ToolOutcome& outcome);
  // Results have left the history, so asking for one again is no repetition.
  void forget_results() { since_last_edit_.clear(); }

  // The tools of which the next reply must call one; usually none.
  Strings must_call(std::span<const llm::ToolSpec> offered) const;
  bool may_think() const { return !overthought_; }
  bool going_in_circles() const { return going_in_circles_; }

 private:
  using Counts = std::map<std::string, int>;  // by the hash of a call and its result
  enum class Force { none, any_call, file_call, other_call, command };
  enum class Check { due, failed, settled };

  std::optional<std::string> nudge_to_check();
  std::optional<std::string> nudge_to_edit(const llm::ChatReply& reply);

  TurnGoal goal_;
  Counts edits_;
  Counts since_last_edit_;
  int nudges_since_last_edit_ = 0;
  Force force_ = Force::none;
  std::string repeated_tool_;
  Check check_ = Check::settled;  // of the last edit
  bool talks_instead_ = false;    // it has written prose in place of an edit
  bool shell_may_have_edited_ = false;
  bool told_of_failure_ = false;
  bool overthought_ = false;
  bool going_in_circles_ = false;
};

}  // namespace korun::agent
