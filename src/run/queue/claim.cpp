#include "run/queue/claim.hpp"

#include "tickets/lifecycle.hpp"
#include "tickets/run_marks.hpp"
#include "util/core/hash.hpp"
#include "util/os/record.hpp"

namespace korun::queue {
namespace {

constexpr int claim_version = 1;

Path claim_marker(const Path& state, const std::string& id) {
  return state / "claims" / (sha256_hex(id).substr(0, 16) + ".json");
}

Path beside(Path marker, const char* extension) { return marker.replace_extension(extension); }

Result<> drop_marker(const Path& marker) {
  TRY(remove_tree(beside(marker, ".spend")));
  return remove_tree(marker);
}

// The caller holds the marker's lock. Gives the ticket's id if it had been left in progress.
Result<std::string> recover_claim(const Path& marker, const tickets::Store& store) {
  const std::string id = text_at(TRY(read_record(marker, claim_version)), "ticket");
  if (id.empty()) return "";
  const Spend spend = spend_from_json(read_record(beside(marker, ".spend"), claim_version).value_or(Json()));
  bool released = false;
  const auto updated = tickets::update_work(store, id, [&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
    if (!history.attempts.empty() && history.attempts.back().outcome == AttemptOutcome::running &&
        history.attempts.back().job.empty()) {
      tickets::AttemptRecord& attempt = history.attempts.back();
      attempt = {
          attempt.lane, attempt.model, AttemptOutcome::refused, VerdictCode::interrupted, "korun was killed during it",
          {},           spend};
    }
    released = ticket.status == tickets::Status::in_progress;
    if (released)
      tickets::set_next_status(
          ticket, history, tickets::is_for_lanes(ticket) ? tickets::NextStatus::queued : tickets::NextStatus::blocked,
          "korun was killed while it ran");
  });
  if (!updated && updated.error().fault != Fault::missing) return std::unexpected(updated.error());
  TRY(drop_marker(marker));
  return released ? id : "";
}

}  // namespace

Result<std::optional<Claim>> Claim::take(const Path& state, const tickets::Store& store, const std::string& id,
                                         const std::string& actor) {
  const Path marker = claim_marker(state, id);
  auto lock = TRY(FileLock::try_acquire(beside(marker, ".lock")));
  if (!lock) return std::nullopt;
  TRY(recover_claim(marker, store));
  // Looked at first, so that a marker never points at a ticket that someone else has in progress.
  if (const auto seen = store.get(id); !seen || seen->status != tickets::Status::open) return std::nullopt;
  Claim claim(store, marker, *std::move(lock));
  claim.ticket_.id = id;
  TRY(write_record(marker, claim_version, {{"ticket", id}}));
  bool taken = false;
  TRY(claim.update([&](tickets::Ticket& ticket, tickets::WorkHistory&) {
    taken = ticket.status == tickets::Status::open && ticket.execution.state != "waiting_input" &&
            !tickets::lease_is_running(ticket);
    if (taken) tickets::start_work(ticket, actor);
    if (taken && actor != tickets::default_runner_name) ticket.source.context["runner"] = actor;
  }));
  if (taken) return claim;
  TRY(drop_marker(marker));
  return std::nullopt;
}

Result<> Claim::update(const std::function<void(tickets::Ticket&, tickets::WorkHistory&)>& edit) {
  auto updated = tickets::update_work(*store_, ticket_.id, edit);
  if (!updated && updated.error().fault != Fault::missing) return std::unexpected(updated.error());
  if (!updated) ticket_.status = tickets::Status::canceled;
  if (updated) ticket_ = std::move(*updated);
  return {};
}

Result<> Claim::note_spend(const Spend& spend) const {
  return write_record(beside(marker_, ".spend"), claim_version, spend_to_json(spend), Durability::cached);
}

Result<> Claim::release(tickets::NextStatus next_status, const std::string& reason,
                        const std::function<void(tickets::Ticket&)>& record) {
  TRY(update([&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
    if (record) record(ticket);
    if (ticket.status == tickets::Status::in_progress) tickets::set_next_status(ticket, history, next_status, reason);
  }));
  return drop_marker(marker_);
}

Result<bool> is_claimed(const Path& state, const std::string& id) {
  const Path marker = claim_marker(state, id);
  return path_exists(marker) && !TRY(FileLock::try_acquire(beside(marker, ".lock")));
}

Result<Strings> abandoned_tickets(const Path& state) {
  Strings ids;
  for (const auto& name : names_in(state / "claims")) {
    if (!name.ends_with(".json")) continue;
    std::string id = text_at(TRY(read_record(state / "claims" / name, claim_version)), "ticket");
    if (!id.empty() && !TRY(is_claimed(state, id))) ids.push_back(std::move(id));
  }
  return ids;
}

Result<Strings> release_stale_claims(const Path& state, const tickets::Store& store, const Context& context) {
  Strings ids;
  for (const auto& seen : TRY(store.list({.status = tickets::Status::in_progress}))) {
    const Path marker = claim_marker(state, seen.id);
    const auto lock =
        tickets::is_claimed_by_runner(seen) ? TRY(FileLock::try_acquire(beside(marker, ".lock"))) : std::nullopt;
    if (!lock || path_exists(marker) || !tickets::is_claimed_by_runner(store.get(seen.id).value_or(tickets::Ticket())))
      continue;
    ids.push_back(seen.id);
    if (store.is_dry()) continue;
    TRY(write_record(marker, claim_version, {{"ticket", seen.id}}));
    TRY(recover_claim(marker, store));
    context.about(seen.id).notice(seen.id + " was in progress, but no run had it");
  }
  return ids;
}

Result<> release_abandoned(const Path& state, const tickets::Store& store, const Context& context) {
  for (const auto& name : names_in(state / "claims")) {
    const Path marker = state / "claims" / name;
    if (marker.extension() != ".json") continue;
    const auto lock = TRY(FileLock::try_acquire(beside(marker, ".lock")));
    const std::string id = lock ? TRY(recover_claim(marker, store)) : "";
    if (!id.empty()) context.about(id).notice(id + " was left behind by a run that was killed");
  }
  return {};
}

}  // namespace korun::queue
