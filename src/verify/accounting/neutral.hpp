#pragma once

#include "verify/accounting/diff_piece.hpp"
#include "verify/inspection.hpp"
#include "verify/text_edit.hpp"

// What needs no proof. Each gives the reason, or nothing.
namespace korun::verify {

constexpr std::string_view adds_tests = "tests";

std::string_view why_file_is_neutral(const InspectionRules& rules, const TextEdit& edit, bool stays_in_place);
// `moved` has the names of the definitions that go to another file.
std::string why_neutral(const DiffPiece& piece, const lang::Names& moved, const workspace::ProjectFiles& snapshot);

}  // namespace korun::verify
