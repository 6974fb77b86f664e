#pragma once

#include "faces/http/route_server.hpp"
#include "ops/setup/wizard.hpp"

namespace korun::http {

struct ServeOptions {
  ListenOptions listen;
  std::string queue;
  bool opens_browser = false;
  std::string page = "/";  // the one to open
  ops::WizardSetup wizard;
  // Called once the port is bound, with the link to that page.
  std::function<void(const ServerAddress&, const std::string& link)> on_listening;
};

// Serves the pages, the API and the WebSocket for the caller's project, until the caller stops.
Result<> serve_dashboard(const project::Caller& caller, const ServeOptions& options);

}  // namespace korun::http
