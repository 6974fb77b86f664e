#include "domain/event.hpp"

#include "domain/control.hpp"

namespace korun {

Context Context::of(Sink sink, std::stop_token stop, std::string ticket) {
  auto observer = [sink, ticket](const Effect& effect) {
    if (sink) sink({events::ControlCommand{control_command(effect)}, ticket});
  };
  return {{std::move(stop), std::move(observer)}, std::move(sink), std::move(ticket)};
}

Context Context::about(std::string other_ticket) const { return of(sink, stop, std::move(other_ticket)); }

Context Context::until(std::stop_token other_stop) const { return of(sink, std::move(other_stop), ticket); }

void Context::emit(events::Any data) const {
  if (sink) sink({std::move(data), ticket});
}

void Context::notice(std::string_view text) const { emit(events::Notice{std::string(text)}); }

void Context::progress(std::string_view text) const { emit(events::Progress{std::string(text)}); }

}  // namespace korun
