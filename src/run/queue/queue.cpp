#include "run/queue/queue.hpp"

#include <thread>

namespace korun::queue {
Settled settled_as(const tickets::Ticket& ticket, TicketOutcome how, std::string reason) {
  return {ticket.id, ticket.name, tickets::is_for_lanes(ticket) ? "agent" : ticket.executor.kind, how,
          std::move(reason)};
}

void Queue::record(Settled settled) {
  using enum TicketOutcome;
  if (options_.on_settled) options_.on_settled(settled);
  if (settled.how == waiting) passed_over_.insert(settled.id);
  if (settled.how == deferred) deferred_.insert(settled.id);
  if (settled.how == landed) deferred_.clear();
  const auto [place, is_new] = place_in_settled_.emplace(settled.id, settled_.size());
  if (is_new) settled_.emplace_back();
  settled.spend += settled_[place->second].spend;
  settled_[place->second] = std::move(settled);
}

Result<std::optional<Claim>> Queue::claim_next(const Context& context) {
  TRY(release_abandoned(state_, store_, context));
  if (is_at_limit()) return std::nullopt;
  // Beyond those known to be out of reach, a few will do, unless they too turn out to be.
  const std::size_t known = passed_over_.size() + deferred_.size();
  for (std::size_t limit = known + 8;; limit *= 4) {
    const auto ready = TRY(store_.ready("current", options_.queue, limit));
    auto claim = TRY(claim_among(ready, context));
    if (claim || ready.size() < limit) return claim;
  }
}

Result<std::optional<Claim>> Queue::claim_among(const std::vector<tickets::Ticket>& ready, const Context& context) {
  for (const auto& ticket : ready) {
    if (!options_.ticket.empty() && ticket.id != options_.ticket) continue;
    if (passed_over_.contains(ticket.id) || deferred_.contains(ticket.id)) continue;
    const Executor* executor = executors_(ticket);
    std::string obstacle = ticket.executor.kind == "human"
                               ? std::string(for_a_person)
                               : fmt::format("korun has no {} executor", ticket.executor.kind);
    if (executor != nullptr) obstacle = TRY(executor->obstacle(ticket, context));
    if (!obstacle.empty()) {
      record(settled_as(ticket, TicketOutcome::waiting, obstacle));
      continue;
    }
    if (TRY(halt_())) break;
    if (auto claim = TRY(Claim::take(state_, store_, ticket.id, options_.actor))) return claim;
  }
  return std::nullopt;
}

void Queue::work_until_idle(const Context& context, std::stop_source& halt) {
  std::unique_lock lock(mutex_);
  const auto end_run = [&](const Error& error) {
    if (!error_) error_ = error;
    halt.request_stop();
  };
  while (!context.stop.stop_requested()) {
    auto claim = claim_next(context);
    if (!claim) end_run(claim.error());
    if (!claim || (!*claim && busy_ == 0)) break;
    if (!*claim) {
      // What the others finish may make more tickets ready.
      changed_.wait(lock);
      continue;
    }
    ++busy_;
    ++worked_;
    const tickets::Ticket ticket = (*claim)->ticket();
    const Executor* executor = executors_(ticket);
    lock.unlock();
    const Context about = context.about(ticket.id);
    auto settled = executor->work(**claim, about);
    // If this fails too, the claim's marker stays, and the next start queues the ticket.
    if (!settled) std::ignore = (*claim)->release(tickets::NextStatus::queued, "");
    claim->reset();
    if (settled) {
      Settled named = settled_as(ticket, settled->how, settled->reason);
      std::tie(named.receipt, named.spend) = std::tie(settled->receipt, settled->spend);
      about.emit(
          events::TicketSettled{.name = named.name, .how = named.how, .reason = named.reason, .result = named.receipt});
      settled = std::move(named);
    }
    lock.lock();
    --busy_;
    if (!settled) end_run(settled.error());
    if (settled) record(std::move(*settled));
    changed_.notify_all();
  }
  changed_.notify_all();
}

Result<std::size_t> Queue::drain(const Context& context) {
  TRY(release_stale_claims(state_, store_, context));
  const std::size_t earlier = worked_;
  std::stop_source halt;
  const std::stop_callback when_stopped(context.stop, [&] { halt.request_stop(); });
  {
    std::vector<std::jthread> workers;
    workers.reserve(options_.jobs);
    for (int each = 0; each < options_.jobs; ++each) {
      workers.emplace_back([&] { work_until_idle(context.until(halt.get_token()), halt); });
    }
  }
  if (error_) return std::unexpected(*error_);
  if (context.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  return worked_ - earlier;
}

}  // namespace korun::queue
