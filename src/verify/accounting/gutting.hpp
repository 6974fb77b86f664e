#pragma once

#include "verify/accounting/diff_piece.hpp"
#include "workspace/objects.hpp"

namespace korun::verify {

// By file, nodes of its new tree.
using NodesByFile = std::map<const ChangedFile*, lang::SyntaxNodes>;

// What turns the changed tree into one where the functions in these nodes do none of their work, and the literals
// outside those have other values. Empty if there is nothing in them to alter.
Result<Patch> patch_to_gut(const workspace::ObjectStore& objects, const NodesByFile& nodes);

}  // namespace korun::verify
