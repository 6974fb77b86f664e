#include "ops/ide/ide_lane.hpp"

#include "config/state_folder.hpp"
#include "ide/client.hpp"
#include "ide/ide_table.hpp"
#include "ide/plugins.hpp"
#include "land/in_place.hpp"
#include "ops/ide/ide_control.hpp"
#include "ops/tickets/completion_gate.hpp"
#include "run/queue/discovery.hpp"
#include "tickets/transitions.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::ops {
namespace {

// Neither a plugin that connects nor its chat wakes the loop.
constexpr Duration ide_glance = std::chrono::seconds(30);

std::string first_for_ide(const tickets::Store& store, const Strings& ids) {
  for (const auto& id : ids) {
    const auto ticket = store.get(id);
    if (ticket && ticket->status == tickets::Status::open && ticket->execution.state != "waiting_input" &&
        tickets::is_for_lanes(*ticket) && !queue::is_discovery(*ticket))
      return id;
  }
  return "";
}

IdeDecision skipped_for(IdeDecision decision, std::string_view why, std::string message = "") {
  decision.decision = fmt::format("skipped({})", why);
  decision.message = std::move(message);
  return decision;
}

}  // namespace

Result<std::unique_ptr<IdeLane>> IdeLane::open(const project::Project& owner, const IdeLaneOptions& options) {
  const bool is_named = ide::find_ide(variable("KORU_AUTOPILOT_IDE")) != nullptr ||
                        ide::find_ide(variable("KORU_AUTOPILOT_INSTANCE")) != nullptr;
  if (options.is_off || options.action == "off" || (!options.is_asked_for && !is_named)) return nullptr;
  ide::IdeRoute route = TRY(ide::route_to_ide(options.ide));
  return std::make_unique<IdeLane>(owner, options, std::move(route));
}

IdeLane::IdeLane(const project::Project& owner, IdeLaneOptions options, ide::IdeRoute route)
    : owner_(owner),
      options_(std::move(options)),
      route_(std::move(route)),
      cooldown_(parse_duration(variable("KORU_AUTOPILOT_REDRIVE_COOLDOWN_SECONDS")).value_or(std::chrono::minutes(5))),
      may_type_(switch_variable("KORU_AUTOPILOT_ALLOW_KEYBOARD_FALLBACK", false)) {}

Result<> IdeLane::settle(project::Project& project) {
  wake_at_.reset();
  assignment_ = TRY(IdeAssignment::load(project));
  return assignment_.settle(project);
}

Result<Path> IdeLane::reach_daemon(const Context& context) {
  Path socket = ide::socket_to_call(options_.socket, route_.ide);
  if (ide::is_listened_to(socket)) return socket;
  daemon_.reset();
  ide::SocketListener listener = TRY(ide::SocketListener::open(socket));
  daemon_.emplace(owner_, socket, std::move(listener));
  context.notice("the autopilot daemon runs in this loop, on " + socket.string());
  has_waited_ = false;
  return socket;
}

Result<bool> IdeLane::has_plugin(const Path& socket, const project::Project& project) {
  const Time deadline = now() + from_seconds(std::exchange(has_waited_, true) ? 0 : options_.plugin_wait_seconds);
  do {
    const Json status = TRY(ide::daemon_status(socket, project.context.stop));
    const Json& daemon = field(status, "daemon");
    if (text_at(daemon, "program") != "korun" && text_at(daemon, "project") != project.folder)
      return fail("koru's daemon on {} serves another project. Stop it with `korun autopilot shutdown`.",
                  socket.string());
    if (!ide::choose_plugin(field(status, "plugins"), route_.ide, project.folder).is_null()) return true;
  } while (now() < deadline && sleep_for(Duration(50), project.context.stop));
  return false;
}

Result<> IdeLane::apply_reflection(project::Project& project, const ChatActivity& activity, IdeDecision& decision) {
  if (!switch_variable("KORU_LLM_REFLECT", false) || activity.answered_at <= reflected_on_) return {};
  reflected_on_ = activity.answered_at;
  const auto view = reflect_on_chat(project, TRY(project.store.get(assignment_.ticket)), activity);
  if (!view) {
    project.context.notice(view.error().message + "; only the cooldown counts");
    return {};
  }
  decision.telemetry["autopilot_llx_reflection"] = view->to_json();
  using State = ChatReflection::State;
  if (view->state == State::finished) assignment_.remark = "You seem to have finished, but have not closed it.";
  if (view->state == State::stuck)
    assignment_.remark = "You seem to be stuck. Read the ticket again, and try another way.";
  if (view->state != State::asking) return assignment_.save(project);
  const std::string question = "The IDE's agent asks: " + view->summary;
  TRY(tickets::update_work(project.store, assignment_.ticket,
                           [&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
                             if (!tickets::is_finished(ticket.status))
                               tickets::set_next_status(ticket, history, tickets::NextStatus::asking, question);
                           }));
  project.context.about(assignment_.ticket)
      .emit(events::TicketSettled{.how = TicketOutcome::asking, .reason = question});
  return assignment_.settle(project);
}

Result<bool> IdeLane::is_chat_busy(project::Project& project, IdeDecision& decision) {
  if (!assignment_.remark.empty()) return false;
  const Time prompted = has_ticket() ? assignment_.prompted_at : idle_prompted_at_;
  const ChatActivity activity =
      read_chat_activity(has_ticket() ? assignment_.ide : route_.ide, project.folder, prompted);
  const Time quiet_at = std::max({prompted, activity.last_at, files_changed_at_}) + cooldown_;
  if (activity.last_event == "session.ended" || now() >= quiet_at) return false;
  if (has_ticket()) TRY(apply_reflection(project, activity, decision));
  if (!assignment_.remark.empty()) return false;
  wake_at_ = std::min(quiet_at, now() + ide_glance);
  decision.telemetry["autopilot_skipped_chat_activity"] = true;
  if (!activity.last_event.empty()) decision.telemetry["autopilot_chat_activity_last_event"] = activity.last_event;
  return true;
}

Result<> IdeLane::give_up(project::Project& project) {
  const std::string reason =
      fmt::format("the IDE did not finish it in {} prompts; its changes are still in the checkout", most_ide_prompts);
  TRY(tickets::update_work(project.store, assignment_.ticket,
                           [&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
                             if (!tickets::is_finished(ticket.status))
                               tickets::set_next_status(ticket, history, tickets::NextStatus::blocked, reason);
                           }));
  project.context.about(assignment_.ticket)
      .emit(events::TicketSettled{.how = TicketOutcome::blocked, .reason = reason});
  return assignment_.settle(project);
}

Result<Json> IdeLane::send(const project::Project& project, const Path& socket, const std::string& text,
                           IdeDecision& decision) {
  const ide::DriveRequest request{.text = head_and_tail(text, ide::largest_ide_prompt - 200),
                                  .ide = route_.ide,
                                  .submit = options_.submits,
                                  .require_plugin = !may_type_,
                                  .project = project.folder,
                                  .strict_version = ide::wants_strict_version(options_.is_strict),
                                  .strict_ack = ide::wants_strict_ack(options_.is_strict),
                                  .needs_click = true};
  Json reply = TRY(drive_through(socket, request, project.context.about(decision.ticket)));
  decision.decision = field(reply, "ok") == true ? "ok" : "failed";
  decision.backend = text_at(reply, "backend");
  decision.message = text_at(reply, "message");
  if (!text_at(reply, "ide").empty()) decision.ide = text_at(reply, "ide");
  // Each try takes the focus, so someone who is typing in the chat is left alone for longer.
  const bool is_in_use = text_at(reply, "reason") == "chat_input_not_empty";
  if (!ide::may_have_arrived(reply)) retry_at_ = now() + (is_in_use ? cooldown_ : std::min(cooldown_, ide_glance));
  return reply;
}

Result<> IdeLane::prompt_for_ticket(project::Project& project, const Path& socket, IdeAssignment assignment,
                                    IdeDecision& decision) {
  const tickets::Ticket ticket = TRY(project.store.get(assignment.ticket));
  const Path state = config::state_folder_of(project.folder);
  const bool was_started = land::has_start(state, ticket.id);
  decision.kind = assignment.prompts == 0 ? "ticket_prompt" : "escalation_prompt";
  const std::string text = TRY(assignment.next_prompt(project, options_.prompt, options_.action == "handoff"));
  TRY(prepare_completion_check(project, ticket));
  // Recorded first: if the answer never comes, the agent may be at work all the same.
  assignment = {ticket.id, route_.ide, assignment.prompts + 1, now()};
  TRY(assignment.save(project));
  const IdeAssignment before = std::exchange(assignment_, assignment);
  if (!ide::may_have_arrived(TRY(send(project, socket, text, decision)))) {
    if (!was_started) TRY(land::forget_start(state, ticket.id));
    assignment_ = before;
    return assignment_.save(project);
  }
  assignment_.ide = decision.ide;
  TRY(assignment_.save(project));
  project.context.about(ticket.id).emit(events::AttemptStarted{
      .name = ticket.name, .lane = decision.ide, .number = static_cast<std::size_t>(assignment_.prompts)});
  TRY(tickets::update_work(project.store, ticket.id, [&](tickets::Ticket& stored, tickets::WorkHistory&) {
    // The agent may have been quicker.
    if (stored.status == tickets::Status::open && stored.execution.state != "waiting_input")
      tickets::start_work(stored, "koru-" + decision.ide);
  }));
  return {};
}

Result<IdeDecision> IdeLane::drive(project::Project& project, const Strings& waiting, bool queue_worked) {
  IdeDecision decision{.ide = route_.ide};
  if (route_.headless) return skipped_for(decision, "headless", "this machine has no screen; see `korun ide-router`");
  const Path socket = TRY(reach_daemon(project.context));
  // The ticket may have moved on during the cycle.
  TRY(assignment_.settle(project));
  decision.ticket = has_ticket() ? assignment_.ticket : first_for_ide(project.store, waiting);
  const bool is_idle = decision.ticket.empty();
  if (!is_idle) idle_prompts_ = 0;
  if (is_idle && options_.prompt.empty()) return skipped_for(decision, "no_ticket");
  if (is_idle && options_.most_idle_prompts > 0 && idle_prompts_ >= options_.most_idle_prompts)
    return skipped_for(decision, "idle_streak");
  wake_at_ = now() + ide_glance;
  if (options_.on_idle_only && queue_worked) return skipped_for(decision, "idle_only");
  if ((has_ticket() || (is_idle && idle_prompts_ > 0)) && TRY(is_chat_busy(project, decision)))
    return skipped_for(decision, "chat_activity", "the chat is left alone while it is at work");
  if (assignment_.prompts >= most_ide_prompts) {
    TRY(give_up(project));
    return skipped_for(decision, "stuck_in_progress");
  }
  if (now() < retry_at_) return skipped_for(decision, "retry_later");
  if (!TRY(has_plugin(socket, project)) && !may_type_)
    return skipped_for(decision, "plugin_missing",
                       "no window with this project open is connected; `korun autopilot manage` says why");
  if (!is_idle) {
    TRY(prompt_for_ticket(project, socket, has_ticket() ? assignment_ : IdeAssignment{decision.ticket}, decision));
    return decision;
  }
  decision.kind = "idle_no_ticket";
  if (ide::may_have_arrived(TRY(send(project, socket, options_.prompt, decision)))) {
    ++idle_prompts_;
    idle_prompted_at_ = now();
  }
  return decision;
}

}  // namespace korun::ops
