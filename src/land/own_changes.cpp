#include "land/own_changes.hpp"

#include "land/destination.hpp"
#include "util/os/record.hpp"
#include "workspace/backups.hpp"
#include "workspace/merge.hpp"

namespace korun::land {
namespace {

constexpr int own_changes_version = 1;
constexpr std::size_t most_own_changes = 100;

Result<> save_own_changes(const Path& state, const std::vector<OwnChange>& changes) {
  Json list = Json::array();
  for (const auto& each : changes) {
    list.push_back({{"candidate", each.candidate},
                    {"title", each.title},
                    {"undone", each.undone},
                    {"only_caches", each.only_caches}});
  }
  return write_record(state / "changes.json", own_changes_version, {{"changes", list}});
}

auto first_undone(std::vector<OwnChange>& changes) { return std::ranges::find(changes, true, &OwnChange::undone); }

// What was undone stays, behind it: it may hold the only copy of an edit of the user's.
Result<> add_own_change(const Path& state, const OwnChange& change) {
  auto changes = TRY(own_changes(state));
  changes.insert(first_undone(changes), change);
  if (changes.size() <= most_own_changes) return save_own_changes(state, changes);
  // An id starts with its time.
  const auto oldest = std::ranges::min_element(changes, {}, &OwnChange::candidate);
  const std::string forgotten = oldest->candidate;
  changes.erase(oldest);
  TRY(save_own_changes(state, changes));
  return remove_candidate(state, forgotten);
}

// A file need not be in the snapshot, as an ignore rule may have come or gone since.
Result<Patch> merged_with_checkout(const workspace::Site& site, const Patch& wanted, const Scope& scope) {
  Patch patch;
  for (const auto& change : wanted) {
    const auto content = TRY(workspace::read_content(site.repository.root / change.path));
    const auto current = content ? std::optional(content->blob()) : std::nullopt;
    if (current != change.before && current != change.after && content) TRY(site.objects.put("blob", content->bytes));
    const auto after = TRY(workspace::merge_change(site.objects, change, current, scope));
    if (current != after) patch.push_back({change.path, current, after});
  }
  return patch;
}

// Builds and servers go on writing ignored files, so one that has changed since stops nothing: it stays as it is.
Result<Patch> apply_to_ignored_files(const RunEnv& run_env, const StoredCandidate& stored, const Patch& wanted,
                                     const Context& context) {
  const workspace::Site& site = run_env.env.site;
  Intent intent{.outcome = AttemptOutcome::undone, .stored = stored, .is_from_backups = true};
  Patch left;
  for (const auto& change : wanted) {
    const auto current = workspace::blob_at(site.repository.root / change.path);
    if (current && *current == change.after) continue;
    if (current && (!*current || *current == change.before)) {
      intent.patch.push_back({change.path, *current, change.after});
    } else {
      left.push_back(change);
    }
  }
  if (!intent.patch.empty() && TRY(run_env.checkout.apply(intent, context)))
    append(left, std::exchange(intent.patch, {}));
  TRY(rescue_and_say(site, reversed(left), "ignored files that are in use or have changed since stay as they are",
                     context));
  return intent.patch;
}

Result<Patch> apply_one_change(const RunEnv& run_env, const OwnChange& change, bool undoes, const Context& context) {
  const workspace::Site& site = run_env.env.site;
  const StoredCandidate stored = TRY(load_candidate(site.state, change.candidate));
  const auto directed = [&](const Patch& patch) { return undoes ? reversed(patch) : patch; };
  const Patch wanted = directed(stored.candidate.patch);
  const auto patch = merged_with_checkout(site, wanted, context);
  if (const auto here = undoes && patch ? require_in_checkout(site, stored, *patch, context) : Result<>(); !here)
    return fail(here.error().fault, "cannot undo \"{}\": {}. Nothing was changed.", change.title, here.error().message);
  const auto obstacle =
      patch ? TRY(run_env.checkout.apply({"", AttemptOutcome::undone, *patch, stored}, context)) : patch.error();
  if (obstacle) {
    Patch whole = wanted;
    append(whole, directed(stored.ignored));
    TRY(rescue_and_say(site, reversed(whole), undoes ? "undo would have given back" : "redo would have changed",
                       context));
    return fail(obstacle->fault, "cannot {} \"{}\": {}. Nothing was changed.", undoes ? "undo" : "redo", change.title,
                obstacle->message);
  }
  // Applying it has noted the attributes of what it replaced.
  const StoredCandidate noted = TRY(load_candidate(site.state, change.candidate));
  Patch ignored = TRY(apply_to_ignored_files(run_env, noted, directed(stored.ignored), context));
  TRY(workspace::apply_permission_changes(site.repository.root, stored.permissions, undoes));
  return without_caches(site, *patch, std::move(ignored), stored.permissions);
}

}  // namespace

Result<std::vector<OwnChange>> own_changes(const Path& state) {
  const Json record = TRY(read_record(state / "changes.json", own_changes_version));
  std::vector<OwnChange> changes;
  for (const auto& each : field(record, "changes")) {
    changes.push_back({text_at(each, "candidate"), text_at(each, "title"), field(each, "undone") == true,
                       field(each, "only_caches") == true});
  }
  std::ranges::stable_partition(changes, std::not_fn(&OwnChange::undone));
  return changes;
}

Patch without_caches(const workspace::Site& site, Patch patch, Patch ignored,
                     const workspace::PermissionChanges& permissions) {
  for (const auto& [path, change] : permissions) {
    if (find_by_path(patch, path) == nullptr) ignored.push_back({path, Blob(), Blob()});
  }
  const Globs litter(site.needs.litter);
  std::ranges::copy_if(ignored, std::back_inserter(patch), [&](const Change& change) {
    return !change.path.contains('/') || !litter.match(change.path.substr(0, change.path.rfind('/') + 1));
  });
  return patch;
}

Result<StoredCandidate> keep_own_change(const RunEnv& run_env, EditLog& edit_log, Candidate candidate,
                                        const Context& context) {
  const workspace::Site& site = run_env.env.site;
  const AgentChanges changes = TRY(edit_log.changes(TRY(run_env.checkout.snapshot(context)).tree, context));
  for (const auto& patch : changes.overtaken)
    TRY(rescue_and_say(site, patch, "undo goes back only as far as your own edit, made during the turn, of", context));
  candidate.patch = changes.patch;
  StoredCandidate stored{.candidate = std::move(candidate),
                         .ignored = changes.ignored,
                         .attributes = changes.attributes,
                         .permissions = changes.permissions};
  if (!changes.patch.empty() || !changes.ignored.empty() || !changes.permissions.empty()) {
    const FileLock turn = TRY(FileLock::acquire(site.state / "changes.lock"));
    stored = TRY(store_candidate(site.state, stored));
    const std::string title = TRY(edit_log.title());
    const bool only_caches = without_caches(site, changes.patch, changes.ignored, changes.permissions).empty();
    TRY(add_own_change(site.state, {stored.id, title, false, only_caches}));
  }
  TRY(edit_log.remove());
  return stored;
}

Result<> offer_own_change(const workspace::Site& site, const Candidate& candidate, const std::string& title) {
  const FileLock turn = TRY(FileLock::acquire(site.state / "changes.lock"));
  const StoredCandidate stored = TRY(store_candidate(site.state, {.candidate = candidate}));
  return add_own_change(site.state, {stored.id, title, true});
}

Result<> rescue_and_say(const workspace::Site& site, const Patch& patch, const std::string& why,
                        const Context& context) {
  Patch named = without_caches(site, {}, patch);
  std::erase_if(named, [](const Change& change) { return !change.before; });
  if (named.empty()) return {};
  const Path folder = TRY(workspace::rescue_earlier_versions(site, patch));
  const std::string files = shorten(printable(join(paths_of(named), ", ")), 200);
  context.notice(fmt::format("{}: {}. Their other versions are in {}", why, files, folder.string()));
  return {};
}

Result<> salvage_own_changes(const RunEnv& run_env, const Context& context) {
  for (const auto& edit_log : TRY(EditLog::abandoned(run_env.env.site))) {
    const auto kept = [&]() -> Result<StoredCandidate> {
      const Patch doubtful =
          TRY(edit_log->end_interrupted_steps(TRY(run_env.checkout.snapshot(context)).tree, context));
      TRY(rescue_and_say(run_env.env.site, doubtful, "undo leaves alone what changed after korun was killed", context));
      const Verdict unjudged{.code = VerdictCode::interrupted, .reason = "korun was killed meanwhile"};
      return keep_own_change(run_env, *edit_log, {.lane = "builtin", .verdict = unjudged}, context);
    }();
    if (kept) continue;
    if (kept.error().fault != Fault::missing) return std::unexpected(kept.error());
    context.notice("interrupted work cannot be undone: " + kept.error().message);
    TRY(edit_log->remove());
  }
  return {};
}

Result<std::pair<OwnChange, Patch>> undo_or_redo(const RunEnv& run_env, Direction direction, const Context& context) {
  const workspace::Site& site = run_env.env.site;
  const bool undoes = direction == Direction::undo;
  TRY(salvage_own_changes(run_env, context));
  const FileLock landing = TRY(FileLock::acquire(site.state / "landing.lock", context.stop));
  const FileLock turn = TRY(FileLock::acquire(site.state / "changes.lock", context.stop));
  // This finishes an undo that a crash cut short.
  TRY(run_env.checkout.snapshot(context));
  auto changes = TRY(own_changes(site.state));
  std::optional<std::pair<OwnChange, Patch>> turned;
  for (bool goes_on = true; goes_on;) {
    auto change = first_undone(changes);
    if (change == (undoes ? changes.begin() : changes.end())) break;
    if (undoes) --change;
    if (!undoes && turned && !change->only_caches) break;
    Patch patch = TRY(apply_one_change(run_env, *change, undoes, context));
    change->undone = undoes;
    TRY(save_own_changes(site.state, changes));
    if (!turned || !change->only_caches) turned = {*change, std::move(patch)};
    goes_on = !undoes || change->only_caches;
  }
  if (turned) return *turned;
  if (undoes) return fail("the agent has made no change here to undo. For a ticket's change, give its id.");
  return fail("there is no undone change of the agent's to redo");
}

Result<> prune_backups(const Path& state, bool is_short_of_room) {
  constexpr std::size_t always_kept = 10;
  auto changes = TRY(own_changes(state));
  std::ranges::sort(changes, std::greater(), &OwnChange::candidate);
  std::set<ObjectId> kept;
  for (std::size_t age = 0; age < changes.size(); ++age) {
    StoredCandidate stored = TRY(load_candidate(state, changes[age].candidate));
    if (is_short_of_room && age >= always_kept && !std::exchange(stored.ignored, {}).empty())
      TRY(save_candidate(state, stored));
    for (const auto& change : stored.ignored) {
      if (change.before) kept.insert(change.before->id);
      if (change.after) kept.insert(change.after->id);
    }
  }
  TRY(remove_tree(workspace::backup_stamps(state)));
  return workspace::backup_store(state).remove_all_but(kept);
}

}  // namespace korun::land
