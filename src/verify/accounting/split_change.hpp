#pragma once

#include <deque>

#include "verify/accounting/diff_piece.hpp"
#include "verify/inspection.hpp"

namespace korun::verify {

// A change in pieces. Those that are neutral are marked so, and the others are unaccounted.
struct SplitChange {
  std::deque<ChangedFile> files;
  DiffPieces pieces;
  // Some neutral piece, such as an import, could still be what turns a test green.
  bool has_active_neutral = false;

  Pieces records() const;
};

Result<SplitChange> split_change(const InspectionRules& rules, const Patch& patch, const Renames& renames);

using PieceSet = std::set<const DiffPiece*>;
// What turns the changed tree into one without these pieces.
Result<Patch> patch_to_take_back(const workspace::ObjectStore& objects, const SplitChange& change,
                                 const PieceSet& pieces);

}  // namespace korun::verify
