#pragma once

#include "attempt/workshop.hpp"
#include "loop/checkout.hpp"

namespace korun {

// What it takes to turn a project's tickets into jobs, and candidates into landed changes.
struct Desk {
  const Settings& settings;
  const Store& store;
  const Workshop& workshop;
  const Checkout& checkout;
  bool trusted;        // waivers count only then, as a clone could bring its own
  std::string branch;  // the checkout's when the run began

  Result<Job> job_for(const Ticket& ticket, const Context& context) const;
};

Target target_of(const Ticket& ticket);

}  // namespace korun
