#include "land/landing_queue.hpp"

#include "land/destination.hpp"

namespace korun::land {
namespace {

constexpr std::ptrdiff_t largest_batch = 64;

void land_each(const RunEnv& run_env, const std::vector<PendingLanding*>& all_pending) {
  for (PendingLanding* each : all_pending)
    each->outcome = land(run_env, each->ticket, each->job, each->stored, AttemptOutcome::landed, each->context);
}

// Leaves an outcome in each.
void land_batch(const RunEnv& run_env, const std::vector<PendingLanding*>& batch) {
  if (batch.size() < 2 || !destination_for(run_env.settings.land).takes_batches()) return land_each(run_env, batch);
  const auto joint = land_together(run_env, batch);
  // Whatever went wrong comes up again for those that it concerns.
  if (!joint || joint->members.size() < 2) return land_each(run_env, batch);
  if (!joint->landed) {
    const auto middle = joint->members.begin() + std::ssize(joint->members) / 2;
    land_batch(run_env, {joint->members.begin(), middle});
    land_batch(run_env, {middle, joint->members.end()});
  }
  land_batch(run_env, joint->others);
}

}  // namespace

Result<Landing> LandingQueue::land(const tickets::Ticket& ticket, verify::Job job, StoredCandidate& stored,
                                   const Context& context) {
  PendingLanding own{ticket, std::move(job), stored, context};
  context.progress("waiting to land");
  std::unique_lock lock(mutex_);
  waiting_.push_back(&own);
  while (!own.is_settled) {
    if (has_leader_) {
      turn_ended_.wait(lock);
      continue;
    }
    const auto end = waiting_.begin() + std::min(std::ssize(waiting_), largest_batch);
    const std::vector<PendingLanding*> batch(waiting_.begin(), end);
    waiting_.erase(waiting_.begin(), end);
    has_leader_ = true;
    lock.unlock();
    land_batch(run_env_, batch);
    lock.lock();
    has_leader_ = false;
    for (PendingLanding* each : batch) each->is_settled = true;
    turn_ended_.notify_all();
  }
  return std::move(own.outcome);
}

}  // namespace korun::land
