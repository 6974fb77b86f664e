#pragma once

#include "faces/http/route.hpp"

namespace korun {

// The dashboard: one page that holds its own script and style.
Routes page_routes();

}  // namespace korun
