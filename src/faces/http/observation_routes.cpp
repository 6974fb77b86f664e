#include "faces/http/routes.hpp"
#include "ops/observe/mesh.hpp"
#include "ops/observe/vision.hpp"

namespace korun::http {

Routes observation_routes() {
  const auto frames = [](const RouteCall& call) -> Result<WebResponse> {
    const ops::MeshHome home = TRY(ops::MeshHome::of(call.caller));
    return compact_reply({{"ok", true}, {"frames", home.store().listed()}});
  };
  const auto diagnostics = [](const RouteCall& call) -> Result<WebResponse> {
    return json_reply(TRY(ops::capture_diagnostics(call.caller)));
  };
  return {{"GET", "/api/mesh/frames", "The latest frame of each monitor", {}, frames, Route::Token::always},
          {"GET", "/api/mesh/diagnostics", "Why there may be no frames", {}, diagnostics, Route::Token::always}};
}

}  // namespace korun::http
