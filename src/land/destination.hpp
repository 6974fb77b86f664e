#pragma once

#include "config/policy.hpp"
#include "land/checkout.hpp"

namespace korun::land {

// Where a verified change goes, by work.land. Checkout::apply makes the steps safe against a crash.
class Destination {
 public:
  virtual ~Destination() = default;

  virtual bool writes_checkout() const = 0;
  // Several changes may land in one step, after one run of the gates.
  virtual bool takes_batches() const = 0;
  virtual Result<> check_allowed(const config::Policy& policy) const = 0;

  // Leaves in `intent` what the checkout gets, and all that `publish` needs. Nothing shows to the user yet.
  virtual Result<> prepare(const workspace::Site& site, const verify::Job& job, Intent& intent,
                           const Scope& scope) const = 0;
  // Called once the checkout has its part, and again after a crash. It completes the receipt. The inner error says why
  // the change has not landed after all.
  virtual Result<std::optional<Error>> publish(const workspace::Site& site, Intent& intent,
                                               const Scope& scope) const = 0;
  // Takes back what was published, and gives what the checkout must get to be without the change.
  virtual Result<Patch> undo(const workspace::Site& site, const StoredCandidate& stored,
                             const workspace::Tree& checkout, const Context& context) const = 0;
};

const Destination& destination_for(config::Land land);
// The one that it was prepared for, whatever the settings say now.
const Destination& destination_of(const StoredCandidate& stored);

// Fault::conflict if git has put the change aside, in a stash or on another branch, where undo cannot reach it. `back`
// is what undo would do to the checkout.
Result<> require_in_checkout(const workspace::Site& site, const StoredCandidate& stored, const Patch& back,
                             const Scope& scope);

}  // namespace korun::land
