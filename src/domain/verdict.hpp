#pragma once

#include <span>
#include <string>

#include "util/core/enum_names.hpp"

namespace korun {

// The kind of reason why a change was accepted, held or refused, or why an attempt gave none to judge.
// docs/verdict.md explains each.
enum class VerdictCode {
  none,  // nothing has been judged

  proved,
  gates,
  proposed,

  no_proof,
  weak_proof,
  unaccounted,
  hollow_proof,
  blind_gate,
  uncovered,
  promotion,
  not_judged,
  interrupted,

  old_tests,
  test_skipped,
  test_gone,
  test_altered,
  test_data,
  test_aware,
  overfit,
  opinion,
  assertion_removed,
  unparsed,
  settings,
  suppression,
  line_ends,
  unsafe,
  unsandboxed,
  outside,
  code_moved,
  code_removed,
  waiver,
  held,
  no_registry,

  empty,
  forbidden,
  malformed,
  unresolved,
  leftover,
  unreadable,
  over_limit,
  contract,
  dependencies,
  gate,
  target_red,
  target_gone,
  target_needs_test_change,
  regression,
  new_finding,
  added_test_fails,
  no_proposals,
  in_place,
  unfinished,
  unsuited,
  kills_workers,
  lane_unavailable,
  checkout_moved,
  stopped,
};
std::span<const std::string_view> names_of(VerdictCode);

enum class Decision { refused, review, done };
std::span<const std::string_view> names_of(Decision);

// What went from red to green.
enum class Proof { target, own_test };
std::span<const std::string_view> names_of(Proof);

// Who has asked for a verdict, and will act on it.
enum class Requester {
  lane,         // the queue, to land a change by itself; an agent that asks over MCP is told the same
  person,       // `korun accept`
  ticket_done,  // whoever closes a ticket that they have worked in the checkout
  chat,         // the built-in agent, for a turn or a plan that the user watches
};

enum class Permit {
  verified,    // go ahead
  unverified,  // go ahead, and say that nothing proves the change
  hold,        // a person must decide
  reject,      // it goes back to whoever made it
};

struct Verdict {
  VerdictCode code = VerdictCode::none;
  std::string reason;  // one sentence on what was seen
  std::optional<Proof> proof;
  std::string detail;  // the failures or lines behind it, fit for the next prompt: nothing of hidden tests
  std::string file;    // if the reason lies at one place
  std::size_t line = 0;

  bool is_judged() const { return code != VerdictCode::none; }
  // The only place that says what a code allows.
  Permit permit(Requester requester) const;
  // What it allows a lane, in the words that people are shown.
  Decision decision() const;
  bool is_done() const { return decision() == Decision::done; }
  // What failed does pass now, but that does not prove all of the change.
  bool is_proved_in_part() const;
  // It holds the change for something that its author can put right.
  bool is_answerable() const;
};

}  // namespace korun
