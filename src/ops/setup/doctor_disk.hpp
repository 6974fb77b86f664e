#pragma once

#include "ops/setup/doctor_checks.hpp"

namespace korun::ops {

// Fails if the project or its state folder cannot be written, or is nearly out of room. It leaves no file behind.
Diagnosis::Check doctor_disk(const DoctorInputs& inputs);

}  // namespace korun::ops
