#include "events/event.hpp"

namespace korun {
namespace {

// How koru's interface registry describes each kind of effect.
struct Interface {
  std::string_view surface;
  std::string_view id;
  std::string_view transport;
  std::string_view authority;
  std::string_view verification;
};

Interface interface_of(Effect::Kind kind) {
  if (kind == Effect::Kind::http) return {"api", "queue_api_request", "http_json", "medium", "http_status"};
  if (kind == Effect::Kind::file) return {"filesystem", "filesystem_planfile", "filesystem", "high", "content_hash"};
  return {"shell_cli", "subprocess_local_tools", "subprocess", "high", "exit_code_and_output"};
}

Json control_command(const Effect& effect) {
  const Interface interface = interface_of(effect.kind);
  return {{"command_version", "koru.control.v1"},
          {"surface", interface.surface},
          {"interface_id", interface.id},
          {"transport", interface.transport},
          {"operation", effect.operation},
          {"args", effect.args},
          {"replayable", effect.kind == Effect::Kind::process},
          {"authority", interface.authority},
          {"verification", interface.verification}};
}

}  // namespace

Context Context::of(Sink sink, std::stop_token stop, std::string ticket) {
  auto observer = [sink, ticket](const Effect& effect) {
    if (sink) sink({"control.command", ticket, control_command(effect)});
  };
  return {{std::move(stop), std::move(observer)}, std::move(sink), std::move(ticket)};
}

void Context::emit(std::string kind, Json data) const {
  if (sink) sink({std::move(kind), ticket, std::move(data)});
}

}  // namespace korun
