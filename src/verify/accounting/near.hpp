#pragma once

#include "verify/accounting/split_change.hpp"

// How the pieces of one change hang together.
namespace korun::verify {

// It is there for the other's sake: it defines a name that the other uses, or drops one that the other used.
bool serves(const DiffPiece& piece, const DiffPiece& other);
// With the pieces without whose return these would not build.
PieceSet with_dependents(PieceSet pieces, const SplitChange& change);

// Why a piece that no test needs may land beside `proved`; empty if it may not.
std::string why_near(const DiffPiece& piece, const DiffPiece& proved);
// The same, for one that is in a function which a test needs changed, whatever the other pieces there are.
bool is_near_in_needed_function(const DiffPiece& piece, const SplitChange& change);
// The same, for one that goes with any change: a version number, or an ignore rule for new output.
std::string why_bookkeeping(const DiffPiece& piece, const InspectionRules& rules);

}  // namespace korun::verify
