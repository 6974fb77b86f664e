#include "agent/steering.hpp"

#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"

namespace korun::agent {
namespace {

constexpr int most_nudges = 2;
constexpr int most_repeats = 4;

std::string hash_of_step(const llm::ToolCall& call, const tools::ToolOutcome& outcome) {
  // Timings and addresses differ between runs of the same failure.
  static const Pattern incidental(R"(\d+\.\d+|\d+ ?ms|0x[0-9a-f]+)");
  return sha256_hex(call.name + dump_json(with_sorted_keys(call.arguments)) + incidental.replace_all(outcome.text, ""));
}

bool may_write_files(const llm::ToolCall& call) {
  static const Pattern writing(
      R"(\b(?:sed|perl) +-\w*i|\b(?:tee|patch|mv|cp|rm|apply)\b|--(?:fix|write)\b|<<|>>? *[\w.])");
  return writing.found_in(text_at(call.arguments, "command"));
}

// It shows code, or says what it is about to do.
bool promises_work(std::string_view text) {
  static const Pattern promise(R"((?i)```|\b(?:let me|let's|I will|I'll|I need to|I am going to)\b[^\n]*[:.]\s*$)");
  static const Pattern offer(R"((?i)let me know[^\n]*\s*$)");
  return promise.found_in(offer.replace_all(text, ""));
}

}  // namespace

std::optional<std::string> Steering::nudge_after(const llm::ChatReply& reply) {
  using enum llm::ChatReply::Ending;
  force_ = Force::none;
  if (reply.ending == complete && !edits_.empty()) return nudge_to_check();
  if (nudges_since_last_edit_++ >= most_nudges) return std::nullopt;
  if (reply.ending == overthought) {
    overthought_ = true;
    return "You have thought enough. Act now on what you know.";
  }
  if (reply.ending == complete) return nudge_to_edit(reply);
  if (reply.ending == garbled) {
    force_ = Force::any_call;
    return "Your tool call could not be read, so it was not run. Send it again, with its arguments as valid JSON.";
  }
  const bool needs_call = goal_ == TurnGoal::change && edits_.empty();
  if (needs_call) force_ = Force::any_call;
  return fmt::format("Your reply was too long and was cut off, so nothing in it was run. Make one small tool call{}.",
                     needs_call ? "" : ", or answer briefly");
}

std::optional<std::string> Steering::nudge_to_check() {
  const Check check = std::exchange(check_, Check::settled);
  if (goal_ != TurnGoal::change || check == Check::settled) return std::nullopt;
  if (check == Check::due) {
    if (talks_instead_) force_ = Force::command;
    return "You have not checked your change. Call bash with the test command now, and fix what fails.";
  }
  if (std::exchange(told_of_failure_, true)) return std::nullopt;
  return "Your last command failed. If that is because the task is not done, fix the code; if not, say so.";
}

std::optional<std::string> Steering::nudge_to_edit(const llm::ChatReply& reply) {
  if (goal_ == TurnGoal::change && !shell_may_have_edited_) {
    force_ = Force::file_call;
    talks_instead_ = true;
    return "Text in a reply changes no file. Call edit_file now to make the change.";
  }
  if (trim(reply.text).empty()) return "Your reply was empty. Call a tool, or give your answer.";
  if (goal_ == TurnGoal::answer || shell_may_have_edited_ || nudges_since_last_edit_ > 1 ||
      !promises_work(reply.text)) {
    return std::nullopt;
  }
  return "Text in a reply changes no file and runs nothing. If there is work left, call a tool now; if not, say so.";
}

std::string Steering::remark_on(const llm::ToolCall& call, const tools::ToolOutcome& outcome) {
  const bool edited = outcome.kind == tools::ToolOutcome::Kind::edited;
  if (edited) {
    since_last_edit_.clear();
    nudges_since_last_edit_ = 0;
    check_ = Check::due;
  } else if (outcome.kind == tools::ToolOutcome::Kind::ran) {
    static const Pattern failure(R"(\[exit code [1-9]\d*\]\s*$)");
    check_ = failure.found_in(outcome.text) ? Check::failed : Check::settled;
    shell_may_have_edited_ = shell_may_have_edited_ || may_write_files(call);
  }
  const bool edit_is_due = goal_ == TurnGoal::change && !edited && edits_.empty() && !shell_may_have_edited_;
  force_ = edit_is_due && talks_instead_ ? Force::any_call : Force::none;
  overthought_ = false;

  const int times = ++(edited ? edits_ : since_last_edit_)[hash_of_step(call, outcome)];
  if (times >= most_repeats) going_in_circles_ = true;
  if (times == 1) return "";
  if (edit_is_due) force_ = Force::other_call;
  repeated_tool_ = call.name;
  return "\nYou made this same call before, with the same result. Do something different.";
}

Strings Steering::must_call(std::span<const llm::ToolSpec> offered) const {
  Strings names;
  for (const auto& tool : offered) {
    const bool is_file_tool = tool.name == "read_file" || tool.name == "edit_file" || tool.name == "write_file";
    if (force_ == Force::any_call || (force_ == Force::file_call && is_file_tool) ||
        (force_ == Force::command && tool.name == "bash") ||
        (force_ == Force::other_call && is_file_tool && tool.name != repeated_tool_)) {
      names.push_back(tool.name);
    }
  }
  return names;
}

}  // namespace korun::agent
