#pragma once

#include "domain/patch.hpp"
#include "domain/piece.hpp"
#include "lang/syntax/syntax.hpp"

namespace korun::verify {

// One file of a change. One that korun has no grammar for is read as lines.
struct ChangedFile {
  std::string path;  // from the project's folder
  Change change;
  std::optional<Change> origin;  // the removal of the file that it was renamed from
  lang::Syntax before;
  lang::Syntax after;
  bool is_source = false;
  lang::Names old_names;  // all that it mentions
  lang::Names new_names;
};

// Bytes of a file's new text, and what is to stand there instead.
struct Replacement {
  std::string_view range;
  std::string_view text;
};

// What a piece was, or what it is.
struct PieceSide {
  const lang::SyntaxNode* whole = nullptr;     // its statement or entry; null on the side that lacks it
  const lang::SyntaxNode* function = nullptr;  // the one that it lies in, or whose signature it is
  lang::SyntaxNodes nodes;                     // in the order of the text, without those of the pieces inside it
  lang::Names names;
  lang::SyntaxNodes own_tokens;  // those that the other side lacks
  lang::Names own_names;

  std::size_t count(lang::Role role) const;
  bool has_hash(std::size_t hash) const;
  bool is_definition_at_top_of(const lang::Syntax& syntax) const;
};

// A Piece with all that the accounting needs to know. It points into its file.
struct DiffPiece {
  const ChangedFile* file = nullptr;
  PieceSide before;
  PieceSide after;
  std::vector<Replacement> take_back;  // if empty, the piece is the whole file
  // Additions and removals between the same two old statements share it.
  std::pair<const lang::SyntaxNode*, std::size_t> gap{};

  // These are filled in by `describe`.
  lang::Names defines;  // names that were not there before
  lang::Names drops;    // names that are there no more
  Piece record;

  bool is_run_by_test = false;  // it is needed by a test that gets as far as running without it

  Piece::Status status() const { return record.status; }
  void mark(Piece::Status status, std::string reason);
  bool is_whole_file() const { return take_back.empty(); }
  bool is_import() const;
  bool is_signature() const;
  bool is_new_definition() const;
  bool only_adds() const { return !is_whole_file() && before.own_tokens.empty() && !after.own_tokens.empty(); }
  bool gains(lang::Role role) const { return after.count(role) > before.count(role); }
  // It removes a check, or changes when one applies.
  bool loosens_guard() const;
};
using DiffPieces = std::vector<DiffPiece>;

// Works out the rest of the piece from its nodes.
void describe(DiffPiece& piece);

// Both must be of one text.
bool lies_within(const lang::SyntaxNode& inner, const lang::SyntaxNode& outer);
bool is_name_token(const lang::SyntaxNode& token);
// Its identifiers, with those that its strings may interpolate or export.
lang::Names names_mentioned_in(const lang::SyntaxNodes& nodes);
// It and all below it, but for docstrings and the like.
lang::SyntaxNodes all_nodes_of(const lang::SyntaxNode& node);
// The first name that both have; empty if there is none.
std::string_view shared_name(const lang::Names& some, const lang::Names& others);

}  // namespace korun::verify
