#pragma once

#include "faces/http/route.hpp"

namespace korun {

// What only the dashboard asks for: the board, reviews, answers and the lanes' figures.
Routes dashboard_routes();

}  // namespace korun
