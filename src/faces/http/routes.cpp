#include "faces/http/routes.hpp"

#include "faces/http/dashboard_routes.hpp"
#include "faces/http/observation_routes.hpp"
#include "faces/http/page_routes.hpp"
#include "faces/http/wizard_routes.hpp"

namespace korun {

Routes all_routes(const Serving& serving) {
  Routes routes = page_routes();
  append(routes, dashboard_routes());
  append(routes, project_routes(serving));
  append(routes, editor_routes());
  append(routes, backlog_routes(serving));
  append(routes, planfile_routes(serving));
  append(routes, feed_routes(serving.feed));
  append(routes, integration_routes());
  append(routes, wizard_routes(serving.wizard));
  append(routes, observation_routes());
  return routes;
}

}  // namespace korun
