#include "domain/event_codec.hpp"

#include "util/formats/codec.hpp"

namespace korun {

void members(Phrase& phrase, const auto& member) {
  member("tone", phrase.tone);
  member("text", phrase.text);
}

namespace events {

void members(Notice& event, const auto& member) { member("text", event.text); }
void members(Progress& event, const auto& member) {
  member("text", event.text);
  member("call", event.call, Omit::if_empty);
  member("agent", event.agent, Omit::if_empty);
}
void members(IndexProgress& event, const auto& member) {
  member("done", event.done);
  member("total", event.total);
}
void members(ControlCommand& event, const auto& member) { member("", event.record); }

void members(GateLine& event, const auto& member) {
  member("name", event.name);
  member("tool", event.tool);
  member("summary", event.summary);
  member("red", event.red);
  member("seconds", event.seconds);
}
void members(LaneLine& event, const auto& member) {
  member("name", event.name);
  member("model", event.model);
}
void members(GatesRun& event, const auto& member) {
  member("gates", event.gates);
  member("sandbox", event.sandbox);
}
void members(LanesChosen& event, const auto& member) { member("lanes", event.lanes); }
void members(TicketFiled& event, const auto& member) { member("name", event.name); }
void members(TicketSettled& event, const auto& member) {
  member("name", event.name, Omit::if_empty);
  member("how", event.how);
  member("reason", event.reason);
  member("receipt", event.result, Omit::if_empty);
}
void members(AttemptStarted& event, const auto& member) {
  member("name", event.name);
  member("lane", event.lane);
  member("number", event.number);
}
void members(AttemptTaken& event, const auto& member) { member("worker", event.worker); }
void members(AttemptEnded& event, const auto& member) {
  member("lane", event.lane, Omit::if_empty);
  member("outcome", event.outcome);
  member("code", event.code);
  member("reason", event.reason);
}
void members(CycleSummary& event, const auto& member) {
  member("status", event.status);
  member("completed", event.completed);
  member("failed", event.failed);
}
void members(StepFailed& event, const auto& member) {
  member("name", event.name);
  member("because", event.because);
}

void members(AutopilotLog& event, const auto& member) {
  member("event", event.event);
  member("fields", event.fields);
}
void members(DriveVerified& event, const auto& member) { member("", event.fields); }
void members(DriveFailed& event, const auto& member) { member("", event.fields); }

void members(WorkerReady& event, const auto& member) {
  member("name", event.name);
  member("slots", event.slots);
}
void members(WorkerDraining& event, const auto& member) { member("jobs", event.jobs); }
void members(WorkerTook& event, const auto& member) {
  member("name", event.name);
  member("lane", event.lane);
}
void members(WorkerFetched& event, const auto& member) { member("bytes", event.bytes); }
void members(WorkerEnded& event, const auto& member) { member("text", event.text); }

void members(AgentText& event, const auto& member) { member("text", event.text); }
void members(AgentLog& event, const auto& member) { member("text", event.text); }
void members(ToolCalled& event, const auto& member) {
  member("tool", event.tool);
  member("summary", event.summary);
  member("agent", event.agent, Omit::if_empty);
}
void members(ToolAnswered& event, const auto& member) {
  member("tool", event.tool);
  member("ok", event.ok);
  member("summary", event.summary);
  member("text", event.text, Omit::if_empty);
  member("agent", event.agent, Omit::if_empty);
}
void members(AgentUsage& event, const auto& member) {
  member("input", event.input);
  member("cached", event.cached);
  member("output", event.output);
  member("cost", event.cost);
  member("context", event.context);
  member("window", event.window);
}
void members(AgentCompacted& event, const auto& member) {
  member("before", event.before);
  member("after", event.after);
}
void members(AgentRefused& event, const auto& member) { member("reason", event.reason); }
void members(AgentModel& event, const auto& member) { member("model", event.model); }

void members(ChatPrompt& event, const auto& member) { member("text", event.text); }
void members(ChatMessage& event, const auto& member) { member("text", event.text); }
void members(ChatDiff& event, const auto& member) { member("text", event.text); }
void members(ChatEdit& event, const auto& member) { member("text", event.text); }
void members(ChatOutput& event, const auto& member) { member("text", event.text); }
void members(ChatRemark& event, const auto& member) { member("phrases", event.phrases); }
void members(ChatReset&, const auto&) {}
void members(FilesListed&, const auto&) {}

}  // namespace events

std::string_view kind_of(const Event& event) {
  return std::visit([](const auto& data) { return data.kind; }, event.data);
}

Json event_data_to_json(const Event& event) {
  return std::visit([](const auto& data) { return encode(data); }, event.data);
}

std::optional<events::Any> event_data_from_json(std::string_view kind, const Json& data) {
  std::optional<events::Any> found;
  [&]<class... Each>(const std::variant<Each...>*) {
    ((Each::kind == kind ? void(found.emplace(decoded<Each>(data))) : void()), ...);
  }(static_cast<events::Any*>(nullptr));
  return found;
}

void mask_secrets(Event& event, const Secrets& secrets) {
  const auto mask = [&]<class Text>(Text& text) {
    if constexpr (std::same_as<Text, Json>) {
      secrets.mask_strings_in(text);
    } else {
      text = secrets.mask(std::move(text));
    }
  };
  std::visit([&](auto& data) { for_each_text(data, mask); }, event.data);
}

bool is_from_agent(const Event& event) { return kind_of(event).starts_with("agent."); }

bool is_from_worker(const Event& event) { return kind_of(event).starts_with("worker."); }

bool is_journalled(const Event& event) {
  return !is_from_agent(event) && !event.is<events::Progress, events::IndexProgress>();
}

}  // namespace korun
