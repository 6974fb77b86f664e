#pragma once

#include "verify/accounting/diff_piece.hpp"
#include "workspace/objects.hpp"

namespace korun::verify {

// A file with more is judged as one piece.
constexpr std::size_t most_pieces = 300;

// Splits the difference between a file's two syntax trees into pieces. Any of them can be taken back without the
// others, and taking all back gives the old tree. They are not yet described.
DiffPieces split_file(const ChangedFile& file);
// The same for a definition that has moved into the file.
DiffPieces split_definition(const ChangedFile& file, const lang::SyntaxNode& before, const lang::SyntaxNode& after);

// The file's new text with these replacements made. Of two that overlap, the outer counts.
std::string with_replacements(const ChangedFile& file, std::vector<Replacement> replacements);
// What turns the new file into that.
Result<Change> change_by_replacements(const workspace::ObjectStore& objects, const ChangedFile& file,
                                      std::vector<Replacement> replacements);

}  // namespace korun::verify
