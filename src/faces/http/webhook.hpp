#pragma once

#include "faces/http/route_server.hpp"
#include "ops/tickets/alerts.hpp"

namespace korun::http {

struct WebhookOptions {
  ListenOptions listen;
  ops::AlertRules rules;
  std::size_t kept_events = 256;
  std::function<void(const ServerAddress&)> on_listening;
};

// Serves the healing webhook and koru's hub for events, until the caller stops.
Result<> serve_webhook(const project::Caller& caller, const WebhookOptions& options);

}  // namespace korun::http
