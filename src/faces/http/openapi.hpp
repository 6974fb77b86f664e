#pragma once

#include "faces/http/route.hpp"

namespace korun::http {

// OpenAPI 3.1. `on_loopback` decides which routes are said to need the token.
Json describe_routes(const Routes& routes, bool on_loopback);

}  // namespace korun::http
