#include "faces/http/routes.hpp"

namespace korun::http {

Routes all_routes(const ServerContext& context) {
  Routes routes = page_routes();
  append(routes, operation_routes(context));
  append(routes, dashboard_routes());
  append(routes, project_routes(context));
  append(routes, backlog_routes());
  append(routes, feed_routes(context.feed));
  append(routes, integration_routes());
  append(routes, wizard_routes(context.wizard));
  append(routes, observation_routes());
  return routes;
}

}  // namespace korun::http
