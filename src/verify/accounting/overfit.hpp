#pragma once

#include "verify/accounting/split_change.hpp"

namespace korun::verify {

// The values in the tests that prove a change.
struct TestValues {
  std::set<std::string, std::less<>> literals;
  std::string failures;  // what they printed on the old code

  void add_literals_of(const lang::SyntaxNodes& nodes);
};

// How the piece answers the tests in place of doing the work, such as "it branches on 17, ..."; empty if it does not.
std::string how_it_overfits(const DiffPiece& piece, const TestValues& tests, const InspectionRules& rules);

}  // namespace korun::verify
