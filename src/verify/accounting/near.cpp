#include "verify/accounting/near.hpp"

#include "lang/syntax/grammar.hpp"

namespace korun::verify {
namespace {

bool is_in_same_function(const DiffPiece& one, const DiffPiece& other) {
  return one.after.function != nullptr && one.after.function == other.after.function;
}

// Or one's function is nested in the other's.
bool is_within_one_function(const DiffPiece& one, const DiffPiece& other) {
  const lang::SyntaxNode* first = one.after.function;
  const lang::SyntaxNode* second = other.after.function;
  return one.file == other.file && first != nullptr && second != nullptr &&
         (lies_within(*first, *second) || lies_within(*second, *first));
}

// A variable or an import means nothing beyond its function or file. A parameter may be named by a caller.
bool is_seen_from(const DiffPiece& piece, const DiffPiece& other) {
  if (piece.is_import() || !piece.file->is_source) return piece.file == other.file;
  if (piece.after.function == nullptr || piece.is_signature() || is_in_same_function(piece, other)) return true;
  // What it binds may be a member.
  const lang::SyntaxNode* statement = piece.after.whole != nullptr ? piece.after.whole : piece.before.whole;
  return statement->binds.empty();
}

std::string_view name_served(const DiffPiece& piece, const DiffPiece& other) {
  if (&piece == &other || !is_seen_from(piece, other) || (piece.is_import() && other.is_import())) return "";
  // A signature or a statement may do more than bring in a name.
  const bool is_declaration = piece.is_import() || piece.before.whole == nullptr || piece.after.whole == nullptr;
  if (!is_declaration) return "";
  const std::string_view defined = shared_name(piece.defines, other.after.own_names);
  return defined.empty() ? shared_name(piece.drops, other.before.own_names) : defined;
}

bool follows_signature(const DiffPiece& piece, const DiffPiece& signature) {
  if (&piece == &signature || !signature.is_signature() || signature.after.whole->name.empty()) return false;
  const std::string_view name = signature.after.whole->name;
  const bool changes_names = !signature.defines.empty() || !signature.drops.empty() || !signature.only_adds();
  return changes_names && piece.before.names.contains(name) && piece.after.names.contains(name);
}

bool is_same_edit(const DiffPiece& one, const DiffPiece& other) {
  const auto hashes = [](const PieceSide& side) {
    std::set<std::size_t> all;
    for (const lang::SyntaxNode* token : side.own_tokens) all.insert(token->hash);
    return all;
  };
  return hashes(one.before) == hashes(other.before) && hashes(one.after) == hashes(other.after);
}

lang::Names changed_names(const DiffPiece& piece) {
  lang::Names names = piece.before.own_names;
  names.insert(piece.after.own_names.begin(), piece.after.own_names.end());
  names.erase("self");
  return names;
}

// Such as 30 to 0, or true to false.
bool only_alters_constants(const DiffPiece& piece) {
  static const Pattern constant(R"((?i)^(\d.*|true|false|none|null|nil)$)");
  const auto is_constant = [](const lang::SyntaxNode* token) { return constant.found_in(token->text); };
  return std::ranges::any_of(piece.after.own_tokens, is_constant) && changed_names(piece).size() <= 1;
}

// Old code that changes in a needed function must be part of the same rewrite.
bool is_same_rewrite(const DiffPiece& piece, const DiffPiece& proved) {
  if (!is_within_one_function(piece, proved)) return false;
  const lang::Names at_stake = changed_names(proved);
  return (piece.gap.first != nullptr && piece.gap == proved.gap) || is_same_edit(piece, proved) ||
         !shared_name(changed_names(piece), at_stake).empty() ||
         (!only_alters_constants(piece) && !shared_name(piece.after.names, at_stake).empty());
}

// It uses a module that the change imports for it alone, as a stray write to a file or a sleep would.
bool has_own_import(const DiffPiece& piece, const SplitChange& change) {
  return std::ranges::any_of(change.pieces, [&](const DiffPiece& import) {
    const auto is_other_user = [&](const DiffPiece& other) { return &other != &piece && serves(import, other); };
    return import.is_import() && serves(import, piece) && std::ranges::none_of(change.pieces, is_other_user);
  });
}

// Code that was copied has the same fault in each place. A bare number or operator could be anything's.
bool is_same_fix(const DiffPiece& piece, const DiffPiece& proved) {
  if (proved.status() != Piece::Status::needed || piece.before.whole == nullptr || proved.before.whole == nullptr ||
      piece.after.function == nullptr || !is_same_edit(piece, proved))
    return false;
  return piece.before.names == proved.before.names ||
         std::ranges::any_of(piece.after.own_tokens, [](const auto* token) { return is_name_token(*token); });
}

// An entry goes from a table, and a needed piece sets its key in another way.
bool is_replaced_entry(const DiffPiece& piece, const DiffPiece& proved) {
  if (proved.status() != Piece::Status::needed || piece.file != proved.file || piece.after.whole != nullptr ||
      piece.gap.first == nullptr || !piece.gap.first->is(lang::Role::entries))
    return false;
  return std::ranges::any_of(piece.before.whole->binds, [&](const lang::Binding& key) {
    return proved.after.own_names.contains(lang::unquoted(key.name));
  });
}

bool may_be_near(const DiffPiece& piece) {
  return !piece.loosens_guard() && !piece.gains(lang::Role::output) && !piece.gains(lang::Role::catch_all);
}

// Whether, with `taken` back, the file needs the import as it was.
bool must_follow(const DiffPiece& import, const PieceSet& taken, const SplitChange& change) {
  bool lost_user = false;
  bool has_user = false;
  for (const auto& piece : change.pieces) {
    if (piece.file != import.file || piece.is_import()) continue;
    if (taken.contains(&piece) && !shared_name(import.drops, piece.before.names).empty()) return true;
    const bool uses = !shared_name(import.defines, piece.after.names).empty();
    (taken.contains(&piece) ? lost_user : has_user) |= uses;
  }
  return lost_user && !has_user;
}

}  // namespace

bool serves(const DiffPiece& piece, const DiffPiece& other) { return !name_served(piece, other).empty(); }

PieceSet with_dependents(PieceSet pieces, const SplitChange& change) {
  for (std::vector<const DiffPiece*> left(pieces.begin(), pieces.end()); !left.empty();) {
    const DiffPiece& taken = *left.back();
    left.pop_back();
    for (const auto& other : change.pieces) {
      if (other.status() == Piece::Status::neutral) continue;
      const bool loses_name = is_seen_from(taken, other) && !shared_name(taken.defines, other.after.own_names).empty();
      const bool wants_name =
          !other.is_import() && is_seen_from(other, taken) && !shared_name(other.drops, taken.before.own_names).empty();
      if ((loses_name || wants_name) && pieces.insert(&other).second) left.push_back(&other);
    }
  }
  for (const auto& piece : change.pieces) {
    if (piece.is_import() && must_follow(piece, pieces, change)) pieces.insert(&piece);
  }
  return pieces;
}

std::string why_near(const DiffPiece& piece, const DiffPiece& proved) {
  const std::string place = proved.record.place();
  // What has gone with its last use guards nothing.
  const bool is_removal = piece.after.whole == nullptr && piece.after.function == nullptr;
  const std::string_view name = name_served(piece, proved);
  if (!name.empty() && (is_removal || piece.is_new_definition() || may_be_near(piece)))
    return fmt::format("{} {} {}", place, piece.defines.contains(name) ? "uses" : "no longer uses", name);
  if (piece.before.whole != nullptr && piece.after.whole == nullptr && proved.after.has_hash(piece.before.whole->hash))
    return "it moves to " + place;
  if (!may_be_near(piece)) return "";
  if (piece.is_import() && piece.only_adds() && piece.after.whole->binds.empty() && piece.file == proved.file)
    return "it is an import for " + place;
  if (follows_signature(piece, proved)) return "it follows the signature at " + place;
  if (is_same_rewrite(piece, proved)) return "it is part of the same rewrite as " + place;
  if (is_same_fix(piece, proved)) return "it is the same fix as " + place;
  if (is_replaced_entry(piece, proved)) return "it is replaced by " + place;
  const std::string_view passed_on = shared_name(proved.defines, piece.after.own_names);
  if (!passed_on.empty() && !proved.is_import() && is_seen_from(proved, piece) && piece.only_adds() &&
      !piece.is_new_definition())
    return fmt::format("it passes on {}, which {} brings in", passed_on, place);
  return "";
}

bool is_near_in_needed_function(const DiffPiece& piece, const SplitChange& change) {
  if (!may_be_near(piece)) return false;
  if (piece.before.whole == nullptr) return piece.gains(lang::Role::guard) || !has_own_import(piece, change);
  const bool only_moves = piece.after.whole != nullptr && piece.before.whole->hash == piece.after.whole->hash;
  return only_moves && !piece.after.whole->contains(lang::Role::guard);
}

std::string why_bookkeeping(const DiffPiece& piece, const InspectionRules& rules) {
  static const Pattern version(R"((?i)^\W*((export|const|var|pub|static)\s+)*_*version_*\b)");
  static const Pattern number(R"(^\W?v?\d+\.\d[\w.+-]*\W?$)");
  if (piece.is_whole_file() || piece.after.whole == nullptr) return "";
  const auto is_number = [](const lang::SyntaxNode* token) { return number.found_in(token->text); };
  const std::string_view text = piece.after.whole->text;
  if (version.found_in(text) && piece.before.own_tokens.size() == 1 && piece.after.own_tokens.size() == 1 &&
      is_number(piece.after.own_tokens[0]))
    return "it is a version number";
  const bool is_new_rule = rules.judge_files.role_of(piece.file->path) == JudgeFiles::Role::filter &&
                           piece.before.whole == nullptr &&
                           (!text.starts_with('!') || text.starts_with("!/.planfile/"));
  return is_new_rule && rules.snapshot.matching(Globs({std::string(text)}), 1).empty() ? "it ignores only new files"
                                                                                       : "";
}

}  // namespace korun::verify
