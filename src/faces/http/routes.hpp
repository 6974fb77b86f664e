#pragma once

#include "faces/http/route_server.hpp"
#include "faces/http/ticket_events.hpp"
#include "ops/setup/wizard.hpp"

// The groups of routes that `korun serve` answers.
namespace korun::http {

// It outlives the routes.
struct ServerContext {
  ServerAddress address;
  std::string queue;  // the one that the brief takes its ticket from; empty for all
  EventFeed& feed;
  TicketEvents& ticket_events;
  ops::WizardSetup wizard;
};

Routes all_routes(const ServerContext& context);

// Those that operations declare. The rest are about the server itself, or serve only its pages.
Routes operation_routes(const ServerContext& context);

Routes project_routes(const ServerContext& context);
Routes backlog_routes();
Routes feed_routes(EventFeed& feed);
Routes integration_routes();
// The dashboard: one page that holds its own script and style.
Routes page_routes();
// The dashboard's board, and its answers to tickets.
Routes dashboard_routes();
// They set up the project that is served, and no other. None installs anything.
Routes wizard_routes(const ops::WizardSetup& setup);
// They show the screen, so even reading needs the token. None captures it.
Routes observation_routes();

}  // namespace korun::http
