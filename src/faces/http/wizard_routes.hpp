#pragma once

#include "faces/http/route.hpp"
#include "ops/setup/wizard.hpp"

namespace korun {

// They set up the project that is served, and no other. None installs anything.
Routes wizard_routes(const WizardSetup& setup);

}  // namespace korun
