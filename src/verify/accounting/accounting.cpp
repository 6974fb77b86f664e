#include "verify/accounting/accounting.hpp"

#include "verify/accounting/gutting.hpp"
#include "verify/accounting/near.hpp"

namespace korun::verify {
namespace {

using Status = Piece::Status;
using Group = std::vector<DiffPiece*>;  // the pieces of one function, or one other piece

class Accountant {
 public:
  Accountant(SplitChange& change, const InspectionRules& rules, Trials& trials)
      : change_(change), rules_(rules), trials_(trials) {}

  Result<> account() {
    TRY(try_all_pieces());
    if (unaccounted().empty()) return {};
    // A test further off may need them.
    const PieceSet doubtful = with_dependents(unaccounted(), change_);
    const Trial trial = TRY(trials_.run_all(TRY(patch_to_take_back(rules_.site.objects, change_, doubtful))));
    if (!trial.is_green() && trial.outcome != Trial::Outcome::not_run) {
      tried_.clear();
      spare_.clear();
      TRY(try_all_pieces());
    }
    for (auto& piece : change_.pieces) {
      if (piece.status() == Status::unaccounted && piece.record.reason.empty())
        piece.record.reason = doubt_about(piece);
    }
    return {};
  }

 private:
  static std::string doubt_about(const DiffPiece& piece) {
    if (!piece.file->change.after) return "it deletes the file, and no test needs that";
    if (piece.loosens_guard()) return "it removes or loosens a check, and no test needs that";
    if (piece.gains(lang::Role::output)) return "it is new output that no test looks at";
    return "the tests pass without it";
  }

  PieceSet unaccounted() const {
    PieceSet pieces;
    for (const auto& piece : change_.pieces) {
      if (piece.status() == Status::unaccounted) pieces.insert(&piece);
    }
    return pieces;
  }

  Result<> try_all_pieces() {
    for (std::vector<Group> groups = next_groups(); !groups.empty(); groups = next_groups()) {
      TRY(bisect(groups, std::nullopt));
      spread_to_near_pieces();
    }
    return {};
  }

  // Those that only serve others come last, as they mostly share those others' fate.
  std::vector<Group> next_groups() {
    Group open;
    for (auto& piece : change_.pieces) {
      if (piece.status() != Status::unaccounted || tried_.contains(&piece)) continue;
      open.push_back(&piece);
    }
    Group first = open;
    std::erase_if(first, [&](const DiffPiece* piece) {
      const auto is_served = [&](const DiffPiece* other) {
        return (piece->after.function == nullptr || piece->after.function != other->after.function) &&
               serves(*piece, *other);
      };
      return std::ranges::any_of(open, is_served) || is_lock(*piece) || !why_bookkeeping(*piece, rules_).empty();
    });
    std::vector<Group> groups;
    for (DiffPiece* piece : first.empty() ? open : first) {
      tried_.insert(piece);
      const auto is_its_group = [&](const Group& group) {
        return piece->after.function != nullptr && group[0]->after.function == piece->after.function;
      };
      const auto found = std::ranges::find_if(groups, is_its_group);
      (found == groups.end() ? groups.emplace_back() : *found).push_back(piece);
    }
    return groups;
  }

  bool is_lock(const DiffPiece& piece) const {
    return rules_.checks.matches(&lang::Toolchain::locks, piece.file->path);
  }

  // On top of all that has been found spare, so that of two pieces that do the same only one is needed.
  Result<Trial> take_back(const Group& group) {
    PieceSet pieces = spare_;
    pieces.insert(group.begin(), group.end());
    pieces = with_dependents(std::move(pieces), change_);
    const auto is_gone = [&](const DiffPiece& piece) {
      return piece.status() == Status::neutral || pieces.contains(&piece);
    };
    if (std::ranges::all_of(change_.pieces, is_gone) && !change_.has_active_neutral) return trials_.without_change();
    Trial trial = TRY(trials_.run(TRY(patch_to_take_back(rules_.site.objects, change_, pieces))));
    if (trial.is_green()) spare_.insert(group.begin(), group.end());
    return trial;
  }

  // `known` is what taking them all back gives, if that follows from earlier runs. True if they are all spare.
  Result<bool> bisect(std::span<const Group> groups, std::optional<Trial> known) {
    Group all;
    for (const auto& group : groups) append(all, group);
    // At first, a few are likelier to be needed than not.
    const bool is_worth_a_run = groups.size() == 1 || groups.size() > 3;
    if (!known && is_worth_a_run) known = TRY(take_back(all));
    if (known && known->is_green()) return true;
    if (groups.size() == 1) {
      TRY(look_into(all, *known));
      return false;
    }
    const std::size_t half = groups.size() / 2;
    const bool is_first_spare = TRY(bisect(groups.first(half), std::nullopt));
    return TRY(bisect(groups.subspan(half), is_first_spare ? known : std::nullopt)) && is_first_spare;
  }

  // Something fails without the group. Those of its pieces that would land anyway are tried only if time allows.
  Result<> look_into(Group group, const Trial& without) {
    if (group.size() == 1 || without.outcome == Trial::Outcome::not_run) {
      for (DiffPiece* piece : group) TRY(note(*piece, without));
      return {};
    }
    const bool is_needed = without.outcome == Trial::Outcome::red;
    const auto lands_anyway = [&](const DiffPiece* piece) {
      return is_needed && is_near_in_needed_function(*piece, change_);
    };
    std::ranges::stable_partition(group, std::not_fn(lands_anyway));
    for (DiffPiece* piece : group) {
      const auto is_other_spare = [&](const DiffPiece* other) { return other == piece || spare_.contains(other); };
      if (std::ranges::all_of(group, is_other_spare)) {
        TRY(note(*piece, without));
      } else if (!lands_anyway(piece) || trials_.has_time_to_spare()) {
        TRY(note(*piece, TRY(take_back({piece}))));
      }
      if (piece->status() == Status::unaccounted && lands_anyway(piece))
        piece->mark(Status::near, fmt::format("{} needs its function changed", without.check));
    }
    return {};
  }

  Result<> note(DiffPiece& piece, const Trial& without) {
    switch (without.outcome) {
      case Trial::Outcome::green:
        break;
      case Trial::Outcome::not_run:
        piece.record.reason = "it was not tried, as the change has too many pieces";
        break;
      case Trial::Outcome::finding:
        return note_lint_fix(piece, without.check);
      case Trial::Outcome::unbuilt:
      case Trial::Outcome::red:
        piece.mark(Status::needed, without.check);
        piece.is_run_by_test = without.outcome == Trial::Outcome::red;
    }
    return {};
  }

  // A linter cannot tell whether the code still works, so the tests must be able to.
  Result<> note_lint_fix(DiffPiece& piece, const std::string& finding) {
    const bool drops_unused =
        piece.after.whole == nullptr && !piece.drops.empty() && !piece.is_import() &&
        (piece.before.count(lang::Role::call) == 0 || piece.before.whole->is(lang::Role::function));
    const lang::SyntaxNode* code = piece.after.function != nullptr ? piece.after.function : piece.after.whole;
    const Patch gutted =
        drops_unused || code == nullptr ? Patch() : TRY(patch_to_gut(rules_.site.objects, {{piece.file, {code}}}));
    const Trial trial = gutted.empty() ? Trial() : TRY(trials_.run_all(gutted));
    if (drops_unused || (trial.outcome == Trial::Outcome::red && !piece.loosens_guard())) {
      piece.mark(Status::needed, finding);
    } else {
      piece.record.reason = "only a linter needs it, and no test would show if it broke that code";
    }
    return {};
  }

  void spread_to_near_pieces() {
    Group left;
    for (auto& piece : change_.pieces) {
      if (piece.status() == Status::needed || piece.status() == Status::near) left.push_back(&piece);
    }
    for (auto& piece : change_.pieces) {
      const std::string reason = piece.status() == Status::unaccounted ? why_bookkeeping(piece, rules_) : "";
      if (reason.empty() || left.empty()) continue;
      piece.mark(Status::near, reason);
      left.push_back(&piece);
    }
    while (!left.empty()) {
      const DiffPiece& proved = *left.back();
      left.pop_back();
      for (auto& piece : change_.pieces) {
        if (piece.status() != Status::unaccounted) continue;
        const std::string reason = is_lock(piece) ? why_lock_is_near(piece, proved) : why_near(piece, proved);
        if (reason.empty()) continue;
        piece.mark(Status::near, reason);
        left.push_back(&piece);
      }
    }
    std::erase_if(spare_, [](const DiffPiece* piece) { return piece->status() != Status::unaccounted; });
  }

  std::string why_lock_is_near(const DiffPiece& lock, const DiffPiece& proved) const {
    const std::string& path = proved.file->path;
    return lock.file->change.after && rules_.checks.matches(&lang::Toolchain::declarations, path) ? "it follows " + path
                                                                                                  : "";
  }

  SplitChange& change_;
  const InspectionRules& rules_;
  Trials& trials_;
  PieceSet tried_;
  PieceSet spare_;  // the tests pass without all of these at once
};

}  // namespace

Result<> account_for(SplitChange& change, const InspectionRules& rules, Trials& trials) {
  return Accountant(change, rules, trials).account();
}

}  // namespace korun::verify
