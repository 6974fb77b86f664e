#pragma once

#include "verify/sanity/sanity.hpp"

namespace korun::verify {

// The imports that a change adds and that lead nowhere, and the uses of what it removes.
std::vector<Flaw> find_broken_imports(const SanityInputs& inputs);

}  // namespace korun::verify
