#include "agent/coach.hpp"

#include "base/hash.hpp"
#include "base/pattern.hpp"

namespace korun {
namespace {

constexpr int most_nudges = 2;
constexpr int most_repeats = 4;

std::string hash_of_step(const ToolCall& call, const ToolOutcome& outcome) {
  // Timings and addresses differ between runs of the same failure.
  static const Pattern incidental(R"(\d+\.\d+|\d+ ?ms|0x[0-9a-f]+)");
  return sha256_hex(call.name + dump_json(with_sorted_keys(call.arguments)) + incidental.replace_all(outcome.text, ""));
}

}  // namespace

std::optional<std::string> Coach::nudge_after(const ChatReply& reply) {
  if (reply.ending == ChatReply::Ending::complete && !edits_.empty()) {
    if (std::exchange(checked_, true)) return std::nullopt;
    return "You have not checked your change. Call bash with the test command now, and fix what fails.";
  }
  if (nudges_since_last_edit_++ >= most_nudges) return std::nullopt;
  if (reply.ending == ChatReply::Ending::cut_off) {
    return "Your reply was too long and was cut off, so nothing in it was run. Make one small tool call.";
  }
  if (reply.ending == ChatReply::Ending::garbled) {
    return "Your tool call could not be read, so it was not run. Send it again, with its arguments as valid JSON.";
  }
  return "Text in a reply changes no file. If the change is not made yet, call edit_file now to make it.";
}

std::string Coach::remark_on(const ToolCall& call, const ToolOutcome& outcome) {
  const bool edited = outcome.kind == ToolOutcome::Kind::edited;
  if (edited) {
    since_last_edit_.clear();
    nudges_since_last_edit_ = 0;
  }
  if (edited || outcome.kind == ToolOutcome::Kind::ran) checked_ = !edited;
  const int times = ++(edited ? edits_ : since_last_edit_)[hash_of_step(call, outcome)];
  if (times >= most_repeats) going_in_circles_ = true;
  return times > 1 ? "\nYou made this same call before, with the same result. Do something different." : "";
}

}  // namespace korun
