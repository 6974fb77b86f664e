#pragma once

#include "faces/http/route.hpp"

namespace korun::http {

// Runs a line of planfile's command language, bare or as {"command": ...}, through the ticket routes. Gives
// {ok, command, data, error, message}.
Json run_ticket_command(std::string_view frame, const Routes& routes, const project::Caller& caller, bool has_token);

}  // namespace korun::http
