#include "domain/verdict.hpp"

#include <array>
#include <utility>

namespace korun {
namespace {

// By Requester.
using Permits = std::array<Permit, 4>;

Permits permits_for(VerdictCode code) {
  using enum VerdictCode;
  using enum Permit;
  switch (code) {
    case proved:
    case gates:
    case proposed:
      return {verified, verified, verified, verified};
    // Nothing is wrong with the change, but nothing lets it land by itself.
    case no_proof:
    case weak_proof:
    case unaccounted:
    case hollow_proof:
    case blind_gate:
    case uncovered:
    case promotion:
    case not_judged:
    case interrupted:
      return {hold, unverified, unverified, unverified};
    // It weakens what judges it, or does what the gates cannot see. In the chat, the user is there to read that.
    case old_tests:
    case test_skipped:
    case test_gone:
    case test_altered:
    case test_data:
    case test_aware:
    case overfit:
    case opinion:
    case assertion_removed:
    case unparsed:
    case settings:
    case suppression:
    case line_ends:
    case unsafe:
    case unsandboxed:
    case outside:
    case code_moved:
    case code_removed:
    case waiver:
    case held:
      return {hold, unverified, hold, unverified};
    // The gates could not run. That is no fault of the lane's, but nobody may go ahead.
    case no_registry:
      return {hold, reject, reject, reject};
    // In the chat, the user may have asked for it.
    case leftover:
      return {reject, reject, reject, unverified};
    // A ticket may turn out to need no change, and a turn may only answer a question.
    case none:
    case empty:
      return {reject, reject, unverified, unverified};
    case forbidden:
    case malformed:
    case unresolved:
    case unreadable:
    case over_limit:
    case contract:
    case dependencies:
    case gate:
    case target_red:
    case target_gone:
    case target_needs_test_change:
    case regression:
    case new_finding:
    case added_test_fails:
    case no_proposals:
    case in_place:
    case unfinished:
    case unsuited:
    case kills_workers:
    case lane_unavailable:
    case checkout_moved:
    case stopped:
      break;
  }
  return {reject, reject, reject, reject};
}

}  // namespace

std::span<const std::string_view> names_of(VerdictCode) {
  // clang-format off
  static constexpr auto names = std::to_array<std::string_view>({
      "", "proved", "gates", "proposed", "no-proof", "weak-proof", "unaccounted", "hollow-proof", "blind-gate",
      "uncovered", "promotion", "not-judged", "interrupted", "old-tests", "test-skipped", "test-gone", "test-altered",
      "test-data", "test-aware", "overfit", "opinion", "assertion-removed", "unparsed", "settings", "suppression",
      "line-ends", "unsafe", "unsandboxed", "outside", "code-moved", "code-removed", "waiver", "held", "no-registry",
      "empty", "forbidden", "malformed", "unresolved", "leftover", "unreadable", "over-limit", "contract",
      "dependencies", "gate", "target-red", "target-gone", "target-needs-test-change", "regression", "new-finding",
      "added-test-fails", "no-proposals", "in-place", "unfinished", "unsuited", "kills-workers", "lane-unavailable",
      "checkout-moved", "stopped"
  });
  // clang-format on
  static_assert(names.size() == std::to_underlying(VerdictCode::stopped) + 1);
  return names;
}

std::span<const std::string_view> names_of(Decision) {
  static constexpr auto names = std::to_array<std::string_view>({"refused", "review", "done"});
  return names;
}

std::span<const std::string_view> names_of(Proof) {
  static constexpr auto names = std::to_array<std::string_view>({"target", "own-test"});
  return names;
}

Permit Verdict::permit(Requester requester) const { return permits_for(code).at(std::to_underlying(requester)); }

Decision Verdict::decision() const {
  const Permit for_lane = permit(Requester::lane);
  return for_lane == Permit::verified ? Decision::done
         : for_lane == Permit::hold   ? Decision::review
                                      : Decision::refused;
}

bool Verdict::is_proved_in_part() const {
  return code == VerdictCode::unaccounted || code == VerdictCode::hollow_proof;
}

bool Verdict::is_answerable() const {
  return is_proved_in_part() || code == VerdictCode::overfit || (code == VerdictCode::opinion && !detail.empty());
}

}  // namespace korun
