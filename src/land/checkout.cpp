#include "land/checkout.hpp"

#include <sys/stat.h>

#include "land/destination.hpp"
#include "land/edit_log.hpp"
#include "util/os/lock.hpp"
#include "util/os/record.hpp"
#include "workspace/backups.hpp"
#include "workspace/swap.hpp"

namespace korun::land {
namespace {

constexpr int intent_version = 1;

Json intent_to_json(const Intent& intent) {
  Json companions = Json::array();
  for (const auto& each : intent.companions) companions.push_back(intent_to_json(each));
  return {{"ticket", intent.ticket},
          {"outcome", name_of(intent.outcome)},
          {"patch", patch_to_json(intent.patch)},
          {"candidate", stored_to_json(intent.stored)},
          {"receipt", receipt_to_json(intent.receipt)},
          {"companions", companions},
          {"from_backups", intent.is_from_backups}};
}

Intent intent_from_json(const Json& json) {
  std::vector<Intent> companions;
  for (const auto& each : field(json, "companions")) companions.push_back(intent_from_json(each));
  return {text_at(json, "ticket"),
          enum_named<AttemptOutcome>(text_at(json, "outcome")).value_or(AttemptOutcome::refused),
          patch_from_json(field(json, "patch")),
          stored_from_json(field(json, "candidate")),
          receipt_in(field(json, "receipt")),
          std::move(companions),
          field(json, "from_backups") == true};
}

workspace::ObjectStore objects_of(const workspace::Site& site, const Intent& intent) {
  return intent.is_from_backups ? workspace::backup_store(site.state) : site.objects;
}

workspace::Swap swap_for(const workspace::Site& site, const Intent& intent, const Context& context) {
  return {site, objects_of(site, intent), intent.patch, intent.stored.attributes, context};
}

// So that going the other way gives back the files with their permissions.
void note_replaced_files(const Path& root, Intent& intent) {
  workspace::Attributes& attributes = intent.stored.attributes;
  for (const auto& change : intent.patch) {
    const auto stamp = stamp_of(root / change.path);
    if (!change.before || !stamp || (change.after && !attributes.contains(change.path))) continue;
    attributes[change.path] = {static_cast<mode_t>(stamp->mode & ALLPERMS),
                               intent.is_from_backups ? stamp->modified_ns : 0};
    workspace::note_folders_of(root, change.path, attributes);
  }
  for (auto& each : intent.companions) note_replaced_files(root, each);
}

std::vector<const Intent*> parts_of(const Intent& intent) {
  std::vector parts = {&intent};
  for (const auto& each : intent.companions) parts.push_back(&each);
  return parts;
}

void record_intent(const Intent& intent, tickets::Ticket& ticket, tickets::WorkHistory& history) {
  Receipt receipt = intent.receipt;
  for (auto& attempt : history.attempts) {
    if (!has(attempt.candidates, intent.stored.id)) continue;
    if (attempt.outcome == intent.outcome) return;
    attempt.outcome = intent.outcome;
    receipt.spend = attempt.spend;
    std::erase(attempt.candidates, intent.stored.id);
    attempt.candidates.insert(attempt.candidates.begin(), intent.stored.id);
  }
  const bool undone = intent.outcome == AttemptOutcome::undone;
  if (undone) mark_undone(ticket.outputs.result);
  if (!undone) ticket.outputs.result = receipt_to_json(receipt);
  tickets::set_next_status(ticket, history, undone ? tickets::NextStatus::blocked : tickets::NextStatus::done,
                           undone ? "its change was undone" : "");
}

}  // namespace

// The phase is the file's name, so that moving on needs no room on the disk.
Path Checkout::intent_file(Phase phase) const {
  constexpr std::array names = {"staging", "swapping", "reverting", "closing"};
  return site_.state / fmt::format("intent.{}", names.at(static_cast<std::size_t>(phase)));
}

Result<> Checkout::advance(Phase from, Phase to) const {
  if (rename(intent_file(from).c_str(), intent_file(to).c_str()) != 0) return fail_errno("rename", intent_file(from));
  return sync_path(site_.state);
}

Result<workspace::Snapshot> Checkout::snapshot(const Context& context) const {
  const FileLock lock = TRY(FileLock::acquire(site_.state / "checkout.lock", context.stop));
  TRY(recover(context.until({})));
  std::unique_lock guard(mutex_);
  const workspace::Tree earlier = last_tree_;
  guard.unlock();
  workspace::Snapshot snapshot = TRY(workspace::take_snapshot(site_, earlier, context));
  for (const auto& secret : secrets_) snapshot.secrets.add(secret);
  guard.lock();
  last_tree_ = snapshot.tree;
  last_ = snapshot;
  since_last_ = {};
  return snapshot;
}

Result<workspace::Snapshot> Checkout::recent_snapshot(const Context& context) const {
  if (const std::scoped_lock guard(mutex_); last_ && since_last_.elapsed() < std::chrono::seconds(1)) return *last_;
  return snapshot(context);
}

Result<std::optional<Error>> Checkout::apply(Intent intent, const Context& context) const {
  const FileLock lock = TRY(FileLock::acquire(site_.state / "checkout.lock", context.stop));
  {
    const std::scoped_lock guard(mutex_);
    last_.reset();
  }
  // From here on it takes moments, and stopping would only leave work for the next start.
  const Context steady = context.until({});
  TRY(recover(steady));
  const workspace::Attributes to_give = intent.stored.attributes;
  note_replaced_files(site_.repository.root, intent);
  const workspace::ObjectStore objects = objects_of(site_, intent);
  const workspace::Swap swap(site_, objects, intent.patch, to_give, steady);
  const auto staged = [&]() -> Result<> {
    Patch changes = intent.patch;
    for (const auto& each : intent.companions) append(changes, each.patch);
    std::set<ObjectId> blobs;
    for (const auto& change : changes) {
      for (const auto& blob : {change.before, change.after}) {
        if (blob && blobs.insert(blob->id).second) TRY(objects.sync(blob->id));
      }
    }
    TRY(EditLog::note_others_change(site_.state, intent.patch));
    TRY(write_record(intent_file(Phase::staging), intent_version, intent_to_json(intent)));
    return swap.stage();
  }();
  if (!staged) {
    TRY(recover(steady));
    return staged.error();
  }
  TRY(advance(Phase::staging, Phase::swapping));
  if (const auto swapped = swap.finish(); !swapped) {
    TRY(advance(Phase::swapping, Phase::reverting));
    TRY(revert(intent, steady));
    return swapped.error();
  }
  TRY(advance(Phase::swapping, Phase::closing));
  TRY(close(intent, steady));
  return std::nullopt;
}

Result<> Checkout::recover(const Context& context) const {
  for (const Phase phase : {Phase::swapping, Phase::reverting, Phase::closing, Phase::staging}) {
    const Json record = TRY(read_record(intent_file(phase), intent_version));
    if (record.is_null()) continue;
    const Intent intent = intent_from_json(record);
    const Context about = context.about(intent.ticket);
    const workspace::Swap swap = swap_for(site_, intent, about);
    const std::string what = intent.ticket.empty() ? "undo" : "landing of " + intent.ticket;
    if (phase == Phase::swapping) {
      // A part is taken back, not completed: the checkout may be a different one by now.
      const bool whole = TRY(swap.is_all_in()) && swap.finish().has_value();
      TRY(advance(phase, whole ? Phase::closing : Phase::reverting));
    } else if (phase == Phase::reverting) {
      TRY(revert(intent, about));
      about.notice("took back the interrupted " + what);
    } else if (phase == Phase::closing) {
      TRY(close(intent, about));
      about.notice("finished the interrupted " + what);
    } else {
      TRY(swap.clean_up());
      TRY(remove_tree(intent_file(phase)));
    }
  }
  return {};
}

Result<> Checkout::revert(const Intent& intent, const Context& context) const {
  const workspace::Swap swap = swap_for(site_, intent, context);
  const Strings problems = TRY(swap.take_back());
  for (const auto& problem : problems) context.notice(problem);
  for (const Intent* part : parts_of(intent)) {
    if (problems.empty() || part->ticket.empty()) continue;
    TRY(tickets::update_work(store_, part->ticket, [&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
      tickets::set_next_status(ticket, history, tickets::NextStatus::blocked, join(problems, "; "));
    }));
  }
  TRY(advance(Phase::reverting, Phase::staging));
  TRY(swap.clean_up());
  return remove_tree(intent_file(Phase::staging));
}

Result<> Checkout::close(Intent intent, const Context& context) const {
  if (auto obstacle = TRY(destination_of(intent.stored).publish(site_, intent, context))) {
    TRY(advance(Phase::closing, Phase::staging));
    return std::unexpected(*std::move(obstacle));
  }
  for (const Intent* part : parts_of(intent)) {
    TRY(save_candidate(site_.state, part->stored));
    if (part->ticket.empty()) continue;
    const auto updated = tickets::update_work(store_, part->ticket, std::bind_front(record_intent, std::cref(*part)));
    if (!updated && updated.error().fault != Fault::missing) return std::unexpected(updated.error());
  }
  TRY(swap_for(site_, intent, context).clean_up());
  return remove_tree(intent_file(Phase::closing));
}

}  // namespace korun::land
