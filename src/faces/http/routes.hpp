#pragma once

#include "faces/http/route_server.hpp"
#include "faces/http/ticket_news.hpp"
#include "ops/setup/wizard.hpp"

// The groups of routes that `korun serve` answers.
namespace korun {

// It outlives the routes.
struct Serving {
  ServerAddress address;
  std::string queue;  // the one that the brief takes its ticket from; empty for all
  EventFeed& feed;
  TicketNews& news;
  WizardSetup wizard;
};

Routes all_routes(const Serving& serving);

Routes project_routes(const Serving& serving);
Routes editor_routes();
Routes backlog_routes(const Serving& serving);
Routes planfile_routes(const Serving& serving);
Routes feed_routes(EventFeed& feed);
Routes integration_routes();

}  // namespace korun
