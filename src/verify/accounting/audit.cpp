#include "verify/accounting/audit.hpp"

#include "verify/accounting/accounting.hpp"
#include "verify/accounting/gutting.hpp"
#include "verify/accounting/neutral.hpp"
#include "verify/accounting/proving_tests.hpp"

namespace korun::verify {
namespace {

constexpr std::size_t most_listed_pieces = 30;

Verdict doubt_at(VerdictCode code, const Piece& piece, std::string reason) {
  return {.code = code, .reason = std::move(reason), .file = piece.file, .line = piece.added.first};
}

bool is_proved(const DiffPiece& piece) {
  return piece.status() == Piece::Status::needed || piece.status() == Piece::Status::near;
}

std::optional<Verdict> doubt_about_overfit(SplitChange& change, const ProvingTests& tests,
                                           const InspectionRules& rules) {
  for (auto& piece : change.pieces) {
    const std::string how = is_proved(piece) ? how_it_overfits(piece, tests.values(), rules) : "";
    if (how.empty()) continue;
    piece.mark(Piece::Status::unaccounted, how);
    return doubt_at(VerdictCode::overfit, piece.record,
                    fmt::format("{} may only answer the check: {}", piece.record.place(), how));
  }
  return std::nullopt;
}

std::optional<Verdict> doubt_about_unaccounted(const SplitChange& change) {
  Pieces pieces = change.records();
  std::erase_if(pieces, [](const Piece& piece) { return piece.status != Piece::Status::unaccounted; });
  if (pieces.empty()) return std::nullopt;
  Verdict verdict = doubt_at(
      VerdictCode::unaccounted, pieces[0],
      fmt::format("nothing proves {}{}: {}", pieces[0].place(),
                  pieces.size() > 1 ? fmt::format(" (and {} more)", pieces.size() - 1) : "", pieces[0].reason));
  for (std::size_t at = 0; at < std::min(pieces.size(), most_listed_pieces); ++at)
    verdict.detail += fmt::format("{}: {}\n", pieces[at].place(), pieces[at].reason);
  return verdict;
}

// It makes old code do something else, as opposed to giving it a new name to offer.
bool alters_old_code(const DiffPiece& piece) {
  if (piece.is_whole_file() || !piece.file->is_source) return piece.file->change.before || !piece.file->is_source;
  if (piece.is_signature()) return !piece.only_adds();
  return piece.after.function != nullptr || (piece.before.whole != nullptr && !piece.only_adds());
}

std::optional<Verdict> doubt_about_subject(const SplitChange& change, const ProvingTests& tests, const Target& proof,
                                           const Evidence& evidence) {
  bool is_fix = false;
  for (const auto& piece : change.pieces) {
    if (!is_proved(piece)) continue;
    const lang::SyntaxNode* code = piece.after.function != nullptr ? piece.after.function : piece.after.whole;
    const bool is_named =
        piece.file->change.before && tests.ticket_words().occur_in(Path(piece.file->path).stem().native());
    if ((code != nullptr && tests.ticket_words().occur_in(code->text)) || (is_named && alters_old_code(piece)))
      return std::nullopt;
    is_fix = is_fix || alters_old_code(piece);
  }
  // A report of a bug names what goes wrong, and so may share no word with the code at fault.
  for (const auto& aim : is_fix ? proof : Target()) {
    for (const auto& item : report_of(evidence.run_a, aim.gate).items) {
      if (aim.covers(item) && tests.concerns_ticket(item)) return std::nullopt;
    }
  }
  return Verdict{
      VerdictCode::hollow_proof,
      fmt::format("its own test {} proves code that has no word in common with the ticket", describe(proof))};
}

// A helper that is tested, but that the project's own code never calls, does nothing for the ticket. A name such as
// __eq__ is called by the language.
std::optional<Verdict> doubt_about_unused_helper(const SplitChange& change) {
  for (const auto& piece : change.pieces) {
    const lang::SyntaxNode* helper = piece.after.whole;
    if (piece.status() != Piece::Status::needed || !piece.is_new_definition() || !helper->is(lang::Role::function) ||
        !helper->is(lang::Role::is_private) || helper->name.ends_with('_'))
      continue;
    const auto uses_it = [&](const DiffPiece& other) {
      return &other != &piece && other.record.reason != adds_tests && other.after.names.contains(helper->name);
    };
    const auto tests_it = [&](const ChangedFile& file) {
      return &file != piece.file && file.new_names.contains(helper->name);
    };
    if (std::ranges::any_of(change.files, tests_it) && std::ranges::none_of(change.pieces, uses_it) &&
        !piece.file->old_names.contains(helper->name))
      return doubt_at(VerdictCode::hollow_proof, piece.record,
                      fmt::format("{} is private, and only a test calls it", helper->name));
  }
  return std::nullopt;
}

Result<std::optional<Verdict>> doubt_about_new_code(const SplitChange& change, const ProvingTests& tests,
                                                    const Target& proof, const AuditInputs& inputs, Trials& trials) {
  if (!tests.lacked_only_names()) return std::nullopt;
  NodesByFile added;
  for (const auto& piece : change.pieces) {
    if (!is_proved(piece)) continue;
    if (piece.status() == Piece::Status::needed && alters_old_code(piece) &&
        (piece.is_run_by_test || !inputs.evidence.target.empty()))
      return std::nullopt;
    if (piece.before.whole == nullptr && piece.after.whole != nullptr && piece.after.function == nullptr)
      added[piece.file].push_back(piece.after.whole);
  }
  const Patch gutted = TRY(patch_to_gut(inputs.rules.site.objects, added));
  // A person's test may well ask only for a name.
  if (gutted.empty() && !inputs.evidence.target.empty()) return std::nullopt;
  const Trial trial = gutted.empty() ? Trial() : TRY(trials.run(gutted));
  if (!trial.is_green() && trial.outcome != Trial::Outcome::not_run) return std::nullopt;
  return Verdict{VerdictCode::hollow_proof,
                 fmt::format("{} shows only that a name exists: {}", describe(proof),
                             gutted.empty() ? "it needs no new code that does anything"
                                            : "it still passes when the new code is made to do nothing")};
}

bool keep_earlier_marks(Pieces& pieces, const Pieces& earlier) {
  // Its lines may have moved.
  const auto shape_of = [](const Piece& piece) {
    return std::tuple(piece.file, piece.added.last - piece.added.first, piece.removed.last - piece.removed.first,
                      piece.status == Piece::Status::neutral);
  };
  if (!std::ranges::equal(pieces, earlier, {}, shape_of, shape_of)) return false;
  for (std::size_t at = 0; at < pieces.size(); ++at)
    std::tie(pieces[at].status, pieces[at].reason) = std::tie(earlier[at].status, earlier[at].reason);
  return true;
}

}  // namespace

Result<Audit> audit(const AuditInputs& inputs, const Patch& patch, GateResults& results, const Pieces& earlier) {
  const Evidence& evidence = inputs.evidence;
  SplitChange change = TRY(split_change(inputs.rules, patch, evidence.diff.renames));
  const Target proof = proof_of(evidence);
  if (Pieces pieces = change.records(); proof.empty() || keep_earlier_marks(pieces, earlier)) return Audit{pieces};
  // What is neutral may still be what a linter asked for, and a changed test what a label allowed.
  change.has_active_neutral |= inputs.job.rules.edits_tests || std::ranges::any_of(proof, [&](const Aim& aim) {
                                 return aim.kind == Item::Kind::finding || aim.gate == "verify";
                               });
  change.has_active_neutral &= change.pieces.size() > 1;
  const ProvingTests tests(evidence, proof, change, inputs.changed, inputs.job.title + "\n" + inputs.job.text);
  Trials trials(results, evidence, inputs.changed, proof, inputs.runs_alone, [&](const Item& item) {
    return (proof.size() == 1 && proof[0].covers(item)) || tests.concerns_ticket(item);
  });
  TRY(account_for(change, inputs.rules, trials));
  const bool is_persons_check = has(proof, Aim{"verify"});
  std::optional<Verdict> doubt = is_persons_check ? std::nullopt : doubt_about_overfit(change, tests, inputs.rules);
  const bool has_code = std::ranges::any_of(change.pieces, is_proved);
  if (!doubt && has_code && evidence.target.empty() && !tests.ticket_words().empty())
    doubt = doubt_about_subject(change, tests, proof, evidence);
  if (!doubt && evidence.target.empty()) doubt = doubt_about_unused_helper(change);
  if (!doubt) doubt = doubt_about_unaccounted(change);
  if (!doubt && !is_persons_check) doubt = TRY(doubt_about_new_code(change, tests, proof, inputs, trials));
  const std::string cost = fmt::format("{}, {}", count_of(trials.count(), "run"), format_duration(trials.took()));
  return Audit{change.records(), doubt, trials.count() == 0 ? "" : cost};
}

}  // namespace korun::verify
