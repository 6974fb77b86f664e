#pragma once

#include "ops/parameter.hpp"
#include "ops/runs/brief.hpp"

namespace korun::compat {

// Those that choose the brief's ticket. `korun agent` takes them too.
ops::Parameters brief_parameters(ops::BriefRequest& request);

}  // namespace korun::compat
