#pragma once

#include "domain/events.hpp"
#include "util/core/scope.hpp"

namespace korun {

struct Event {
  events::Any data;
  std::string ticket;  // empty when it concerns the whole run

  // Whether it is one of these.
  template <class... Kinds>
  bool is() const {
    return (std::holds_alternative<Kinds>(data) || ...);
  }
  // Null if it is of another kind.
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&data);
  }
  template <class Kind>
  Kind* as() {
    return std::get_if<Kind>(&data);
  }
};

// May be called from any thread.
using Sink = std::function<void(const Event&)>;

// Passed down through a piece of work: its Scope, and where its events go.
struct Context : Scope {
  Sink sink;
  std::string ticket;

  // A context whose effects reach `sink` as ControlCommand events.
  static Context of(Sink sink, std::stop_token stop, std::string ticket = {});

  Context about(std::string other_ticket) const;
  Context until(std::stop_token other_stop) const;
  void emit(events::Any data) const;
  void notice(std::string_view text) const;
  void progress(std::string_view text) const;
};

}  // namespace korun
