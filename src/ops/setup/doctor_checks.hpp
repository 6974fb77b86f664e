#pragma once

#include <span>

#include "config/trust.hpp"
#include "ops/setup/doctor.hpp"
#include "project/checks.hpp"
#include "workspace/sandbox/sandbox.hpp"

namespace korun::ops {

// What several checks need, each part read apart so that a broken one hides no other.
struct DoctorInputs {
  Path folder;
  std::stop_token stop;
  Result<config::Settings> settings;
  Result<config::Policy> policy;
  Result<config::Trust> trust;
  Result<workspace::Repository> repository;
  Result<workspace::Sandbox> sandbox = fail("not tried");
  Result<project::Checks> gates = fail("not tried");

  static DoctorInputs examine(const Path& folder, const std::stop_token& stop);
};

struct DoctorCheck {
  std::string_view name;
  std::string_view looks_at;
  Diagnosis::Check (*run)(const DoctorInputs&);
};

std::span<const DoctorCheck> doctor_checks();

}  // namespace korun::ops
