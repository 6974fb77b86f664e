#pragma once

#include "faces/http/route.hpp"

namespace korun {

// They show the screen, so even reading needs the token. None captures it.
Routes observation_routes();

}  // namespace korun
