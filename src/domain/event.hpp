#pragma once

#include "util/core/scope.hpp"

namespace korun {

// All that core code tells the outside. docs/architecture.md lists the kinds and their data.
struct Event {
  std::string kind;
  std::string ticket;  // empty when it concerns the whole run
  Json data;
};

// May be called from any thread.
using Sink = std::function<void(const Event&)>;

// Passed down through a piece of work: its Scope, and where its events go.
struct Context : Scope {
  Sink sink;
  std::string ticket;

  // A context whose effects reach `sink` as control.command events.
  static Context of(Sink sink, std::stop_token stop, std::string ticket = {});

  Context about(std::string other_ticket) const { return of(sink, stop, std::move(other_ticket)); }
  Context until(std::stop_token other_stop) const { return of(sink, std::move(other_stop), ticket); }
  void emit(std::string kind, Json data) const;
  // One short line on what is happening now. Faces show it while it lasts; it is not journalled.
  void progress(std::string_view text) const { emit("progress", {{"text", text}}); }
};

}  // namespace korun
