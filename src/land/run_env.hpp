#pragma once

#include "land/checkout.hpp"
#include "verify/project_env.hpp"

namespace korun::land {

// What it takes to turn a project's tickets into jobs, and candidates into landed changes.
struct RunEnv {
  const config::Settings& settings;
  const tickets::Store& store;
  const verify::ProjectEnv& env;
  const Checkout& checkout;
  bool trusted;        // waivers count only then, as a clone could bring its own
  std::string branch;  // the checkout's when the run began
};

}  // namespace korun::land
