#include "ops/ide/ide_daemon.hpp"

#include "ide/ide_table.hpp"
#include "ide/routing.hpp"
#include "ops/ide/ide_control.hpp"
#include "ops/runs/brief.hpp"

namespace korun::ops {
namespace {

// The one in progress, else the next.
Json current_ticket_in(const Path& folder) {
  const tickets::Store store(tickets::find_project(folder).value_or(folder), {});
  auto tickets =
      store.initialised() ? store.list({.status = tickets::Status::in_progress}) : std::vector<tickets::Ticket>();
  if (store.initialised() && tickets && tickets->empty()) tickets = store.ready("current", "", 1);
  if (!tickets || tickets->empty()) return Json::object();
  const tickets::Ticket& ticket = tickets->front();
  return {{"ticket", shorten(ticket.id, 60)},
          {"name", shorten(ticket.name, 200)},
          {"status", tickets::name_of(ticket.status)}};
}

ide::DaemonSetup daemon_setup_for(const project::Project& project, const Path& socket) {
  return {.socket = socket, .project = project.folder, .secrets = project.secrets(), .ticket_in = current_ticket_in};
}

}  // namespace

Result<> run_autopilot_daemon(const project::Caller& caller, const DaemonRequest& request) {
  const Path socket = ide::named_socket(request.socket, TRY(ide::ide_id(request.ide)));
  const auto project = TRY(open_for_ide(caller));
  const ide::SocketListener listener = TRY(ide::SocketListener::open(socket));
  ide::DaemonSetup setup = daemon_setup_for(*project, socket);
  setup.handoff_cooldown = from_seconds(request.handoff_cooldown);
  if (request.hands_off) {
    // Opened afresh, as the policy may have changed.
    setup.brief = [&]() -> Result<std::string> {
      const auto current = TRY(project::Project::open_initialised(caller));
      return brief_as_markdown(TRY(make_brief(*current, {})));
    };
  }
  ide::serve_autopilot(listener, setup, project->context);
  return {};
}

OwnDaemon::OwnDaemon(const project::Project& project, const Path& socket, ide::SocketListener listener)
    : thread_(
          [&project, socket](const std::stop_token& stop, ide::SocketListener taken) {
            // Closed as soon as a peer shuts it down, so that the next cycle can start another.
            const ide::SocketListener open = std::move(taken);
            ide::serve_autopilot(open, daemon_setup_for(project, socket), project.context.until(stop));
          },
          std::move(listener)) {}

}  // namespace korun::ops
