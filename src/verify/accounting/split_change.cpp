#include "verify/accounting/split_change.hpp"

#include "lang/syntax/grammar.hpp"
#include "verify/accounting/neutral.hpp"
#include "verify/accounting/split_file.hpp"
#include "verify/text_edit.hpp"

namespace korun::verify {
namespace {

ChangedFile read_changed_file(TextEdit edit) {
  static const Globs has_comments({"*.y*ml", "*.toml", "*.ini", "*.cfg", "*.conf", "*.sh", "*.cmake", "*.properties",
                                   "CMakeLists.txt", "Makefile", "Dockerfile", "requirements*.txt", ".*ignore"});
  ChangedFile file{edit.path};
  auto source = SourceEdit::parse(edit);
  // A guess at a tree can be compared only with another, and one that was given up on is empty.
  file.is_source = source && source->before.error_line().has_value() == source->after.error_line().has_value() &&
                   !source->before.root().type.empty() && !source->after.root().type.empty();
  const std::string_view comment_mark = has_comments.match(edit.path) ? "#" : "";
  file.before = file.is_source ? std::move(source->before) : lang::Syntax::of_lines(edit.before, comment_mark);
  file.after = file.is_source ? std::move(source->after) : lang::Syntax::of_lines(edit.after, comment_mark);
  file.old_names = names_mentioned_in(all_nodes_of(file.before.root()));
  file.new_names = names_mentioned_in(all_nodes_of(file.after.root()));
  return file;
}

class ChangeSplitter {
 public:
  explicit ChangeSplitter(const InspectionRules& rules) : rules_(rules) {}

  Result<SplitChange> split(const Patch& patch, const Renames& renames) && {
    std::map<std::string, const Change*> origins;
    for (const auto& change : patch) {
      if (const auto moved = renames.find(path_of(change)); moved != renames.end()) origins[moved->second] = &change;
    }
    for (const auto& change : patch) {
      if (!renames.contains(path_of(change))) TRY(add_file(change, origins[path_of(change)]));
    }
    const lang::Names moved = follow_moved_definitions();
    for (auto& piece : result_.pieces) {
      describe(piece);
      if (piece.status() == Piece::Status::neutral) continue;
      if (const std::string reason = why_neutral(piece, moved, rules_.snapshot); !reason.empty()) {
        piece.mark(Piece::Status::neutral, reason);
        result_.has_active_neutral |= reason != adds_tests;
      }
    }
    forget_advertised_drops();
    return std::move(result_);
  }

 private:
  std::string path_of(const Change& change) const {
    return std::string(workspace::in_project(rules_.site.repository, change.path));
  }

  // If prose or an unchanged file names a public definition, its last use in the changed code is not its last use.
  void forget_advertised_drops() {
    std::vector<DiffPiece*> removals;
    for (auto& piece : result_.pieces) {
      const lang::SyntaxNode* old = piece.before.whole;
      if (!piece.drops.empty() && piece.after.whole == nullptr && old->is(lang::Role::function, lang::Role::type) &&
          !old->is(lang::Role::is_private))
        removals.push_back(&piece);
    }
    for (const auto& path : removals.empty() ? Strings() : rules_.snapshot.matching("*")) {
      const bool is_changed = std::ranges::find(result_.files, path, &ChangedFile::path) != result_.files.end();
      if (rules_.checks.is_source(path) ? is_changed : !rules_.checks.matches(&lang::Toolchain::prose, path)) continue;
      const std::string text = rules_.snapshot.read(path);
      for (DiffPiece* piece : removals) {
        if (text.contains(piece->before.whole->name)) piece->drops.clear();
      }
    }
  }

  void add_whole(const ChangedFile& file, std::string_view neutral_as = "") {
    DiffPiece& piece = result_.pieces.emplace_back(DiffPiece{&file});
    if (!neutral_as.empty()) piece.mark(Piece::Status::neutral, std::string(neutral_as));
  }

  bool has_lines(const TextEdit& edit, const std::optional<Blob>& before, const std::optional<Blob>& after) const {
    const auto is_text = [](const std::string& text) {
      return text.size() <= lang::largest_parsed_file && !text.contains('\0');
    };
    return after && after->mode != FileMode::link && (!before || before->mode == after->mode) && is_text(edit.before) &&
           is_text(edit.after) && !rules_.checks.matches(&lang::Toolchain::locks, edit.path);
  }

  Result<> add_file(const Change& change, const Change* origin) {
    const std::optional<Blob> old_blob = origin != nullptr ? origin->before : change.before;
    const TextEdit edit{path_of(change), TRY(text_of_blob(rules_.site, old_blob)),
                        TRY(text_of_blob(rules_.site, change.after))};
    const std::string_view neutral_as = why_file_is_neutral(rules_, edit, change.after && origin == nullptr);
    // A file of tests is read for the tests that it adds.
    const bool is_read = has_lines(edit, old_blob, change.after) && (neutral_as.empty() || neutral_as == adds_tests);
    ChangedFile& file = result_.files.emplace_back(read_changed_file(is_read ? edit : TextEdit{edit.path}));
    file.change = change;
    if (origin != nullptr) file.origin = *origin;
    if (!is_read || !neutral_as.empty()) {
      add_whole(file, neutral_as);
      return {};
    }
    if (origin != nullptr) add_rename(file);
    add_parts(file);
    return {};
  }

  // Only source may move unproved: the name of any other file may be what it is found by.
  void add_rename(const ChangedFile& file) {
    const bool moves_code = file.is_source && lang::Grammar::for_file(file.origin->path) != nullptr;
    add_whole(file, moves_code ? "it moves from " + path_of(*file.origin) : "");
    result_.has_active_neutral |= moves_code;
  }

  void add_parts(const ChangedFile& file) {
    const bool is_new = !file.change.before && !file.origin;
    if (!is_new && file.before.root().hash == file.after.root().hash) {
      if (!file.origin) add_whole(file, "comments or formatting");
      return;
    }
    const bool has_parts =
        !is_new || file.is_source || rules_.judge_files.role_of(file.path) == JudgeFiles::Role::filter;
    DiffPieces pieces = has_parts ? split_file(file) : DiffPieces();
    if (pieces.empty() || pieces.size() > most_pieces) return add_whole(file);
    std::ranges::move(pieces, std::back_inserter(result_.pieces));
  }

  // A definition that goes from the top of one file to another's is compared with what it was. Gives their names.
  lang::Names follow_moved_definitions() {
    std::map<std::string_view, DiffPiece*> removed;
    for (auto& piece : result_.pieces) {
      if (piece.after.whole == nullptr && piece.before.is_definition_at_top_of(piece.file->before))
        removed[piece.before.whole->name] = &piece;
    }
    lang::Names names;
    DiffPieces inner;
    for (auto& piece : result_.pieces) {
      if (piece.before.whole != nullptr || !piece.after.is_definition_at_top_of(piece.file->after)) continue;
      const auto old = removed.extract(piece.after.whole->name);
      if (!old || old.mapped()->file == piece.file) continue;
      append(inner, split_definition(*piece.file, *old.mapped()->before.whole, *piece.after.whole));
      old.mapped()->mark(Piece::Status::neutral, fmt::format("{} moves to {}", old.key(), piece.file->path));
      piece.mark(Piece::Status::neutral, fmt::format("{} moves from {}", old.key(), old.mapped()->file->path));
      names.insert(old.key());
      result_.has_active_neutral = true;
    }
    append(result_.pieces, inner);
    return names;
  }

  const InspectionRules& rules_;
  SplitChange result_;
};

}  // namespace

Pieces SplitChange::records() const {
  Pieces all;
  for (const auto& piece : pieces) all.push_back(piece.record);
  std::ranges::stable_sort(all, {}, [](const Piece& each) {
    return std::pair(each.file, each.added.first > 0 ? each.added.first : each.removed.first);
  });
  return all;
}

Result<SplitChange> split_change(const InspectionRules& rules, const Patch& patch, const Renames& renames) {
  return ChangeSplitter(rules).split(patch, renames);
}

Result<Patch> patch_to_take_back(const workspace::ObjectStore& objects, const SplitChange& change,
                                 const PieceSet& pieces) {
  Patch patch;
  for (const auto& file : change.files) {
    std::vector<Replacement> replacements;
    bool is_whole = false;
    for (const DiffPiece* piece : pieces) {
      if (piece->file != &file) continue;
      is_whole = is_whole || piece->is_whole_file();
      append(replacements, piece->take_back);
    }
    if (is_whole) {
      append(patch, reversed({file.change}));
      if (file.origin) append(patch, reversed({*file.origin}));
    } else if (!replacements.empty()) {
      patch.push_back(TRY(change_by_replacements(objects, file, std::move(replacements))));
    }
  }
  std::ranges::sort(patch, {}, &Change::path);
  return patch;
}

}  // namespace korun::verify
