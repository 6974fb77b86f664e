#pragma once

#include "ops/parameter.hpp"
#include "ops/runs/brief.hpp"

namespace korun {

// Those that choose the brief's ticket. `korun agent` takes them too.
Parameters brief_parameters(BriefRequest& request);

}  // namespace korun
