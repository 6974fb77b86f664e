#include "domain/event.hpp"

#include "domain/control.hpp"

namespace korun {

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
