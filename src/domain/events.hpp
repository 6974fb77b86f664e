#pragma once

#include <variant>

#include "domain/outcomes.hpp"
#include "domain/remark.hpp"
#include "domain/verdict.hpp"
#include "util/formats/json.hpp"

// All that core code tells the outside. `kind` names an event in the journal and between a fleet's machines.
namespace korun::events {

// Of any work.

struct Notice {
  static constexpr std::string_view kind = "notice";
  std::string text;
};
// One short line on what is happening now. Faces show it while it lasts.
struct Progress {
  static constexpr std::string_view kind = "progress";
  std::string text;
  std::optional<std::size_t> call;  // the place, among those of its reply, of the tool call that starts
  std::string agent;                // a sub-agent's name
};
struct IndexProgress {
  static constexpr std::string_view kind = "index.progress";
  std::size_t done = 0;
  std::size_t total = 0;
};
// A process, HTTP request or write that is about to happen.
struct ControlCommand {
  static constexpr std::string_view kind = "control.command";
  Json record;  // as control_command gives it
};

// Of a run.

struct GateLine {
  std::string name;
  std::string tool;
  std::string summary;
  bool red = false;
  double seconds = 0;
};
struct LaneLine {
  std::string name;
  std::string model;
};
struct GatesRun {
  static constexpr std::string_view kind = "run.gates";
  std::vector<GateLine> gates;
  bool sandbox = false;
};
struct LanesChosen {
  static constexpr std::string_view kind = "run.lanes";
  std::vector<LaneLine> lanes;
};
struct TicketFiled {
  static constexpr std::string_view kind = "ticket.filed";
  std::string name;
};
struct TicketSettled {
  static constexpr std::string_view kind = "ticket.settled";
  std::string name;
  TicketOutcome how{};
  std::string reason;
  Json result;  // the ticket's
};
struct AttemptStarted {
  static constexpr std::string_view kind = "attempt.started";
  std::string name;  // the ticket's
  std::string lane;
  std::size_t number = 0;
};
struct AttemptTaken {
  static constexpr std::string_view kind = "attempt.taken";
  std::string worker;
};
struct AttemptEnded {
  static constexpr std::string_view kind = "attempt.ended";
  std::string lane;
  AttemptOutcome outcome{};
  VerdictCode code{};
  std::string reason;
};
struct CycleSummary {
  static constexpr std::string_view kind = "autonomy.summary";
  std::string status;
  Strings completed;
  Strings failed;
};
struct StepFailed {
  static constexpr std::string_view kind = "autonomy.blocker";
  std::string name;
  std::string because;
};

// Of an IDE's autopilot. The fields are koru's.

struct AutopilotLog {
  static constexpr std::string_view kind = "autopilot.log";
  std::string event;
  Json fields;
};
struct DriveVerified {
  static constexpr std::string_view kind = "autopilot.drive.verified";
  Json fields;
};
struct DriveFailed {
  static constexpr std::string_view kind = "autopilot.drive.failed";
  Json fields;
};

// Of a fleet's worker, for its own log.

struct WorkerReady {
  static constexpr std::string_view kind = "worker.ready";
  std::string name;
  int slots = 0;
};
struct WorkerDraining {
  static constexpr std::string_view kind = "worker.draining";
  std::size_t jobs = 0;
};
struct WorkerTook {
  static constexpr std::string_view kind = "worker.took";
  std::string name;  // of the project
  std::string lane;
};
struct WorkerFetched {
  static constexpr std::string_view kind = "worker.fetched";
  std::size_t bytes = 0;
};
struct WorkerEnded {
  static constexpr std::string_view kind = "worker.ended";
  std::string text;
};

// Of an agent.

// A piece of prose, as it is written.
struct AgentText {
  static constexpr std::string_view kind = "agent.text";
  std::string text;
};
// A lane's output. Only the dashboard shows it.
struct AgentLog {
  static constexpr std::string_view kind = "agent.log";
  std::string text;
};
struct ToolCalled {
  static constexpr std::string_view kind = "agent.call";
  std::string tool;
  std::string summary;
  std::string agent;
};
struct ToolAnswered {
  static constexpr std::string_view kind = "agent.result";
  std::string tool;
  bool ok = false;
  std::string summary;
  std::optional<std::string> text;
  std::string agent;
};
// The tokens of one request.
struct AgentUsage {
  static constexpr std::string_view kind = "agent.usage";
  std::int64_t input = 0;
  std::int64_t cached = 0;
  std::int64_t output = 0;
  double cost = 0;
  std::int64_t context = 0;  // those that the conversation now takes of its window
  std::int64_t window = 0;
};
// In tokens.
struct AgentCompacted {
  static constexpr std::string_view kind = "agent.compacted";
  std::int64_t before = 0;
  std::int64_t after = 0;
};
// A draft or a change goes back to the model.
struct AgentRefused {
  static constexpr std::string_view kind = "agent.refused";
  std::string reason;
};
struct AgentModel {
  static constexpr std::string_view kind = "agent.model";
  std::string model;
};

// For the chat to show.

// A line that the user did not type just now.
struct ChatPrompt {
  static constexpr std::string_view kind = "agent.prompt";
  std::string text;
};
// Markdown.
struct ChatMessage {
  static constexpr std::string_view kind = "agent.message";
  std::string text;
};
struct ChatDiff {
  static constexpr std::string_view kind = "agent.diff";
  std::string text;
};
// The diff of one edit.
struct ChatEdit {
  static constexpr std::string_view kind = "agent.edit";
  std::string text;
};
// Shown as it is, in whole lines.
struct ChatOutput {
  static constexpr std::string_view kind = "agent.output";
  std::string text;
};
struct ChatRemark {
  static constexpr std::string_view kind = "agent.remark";
  Remark phrases;
};
// Another conversation begins.
struct ChatReset {
  static constexpr std::string_view kind = "agent.reset";
};
// Completions of file names are ready.
struct FilesListed {
  static constexpr std::string_view kind = "agent.files_listed";
};

using Any =
    std::variant<Notice, Progress, IndexProgress, ControlCommand, GatesRun, LanesChosen, TicketFiled, TicketSettled,
                 AttemptStarted, AttemptTaken, AttemptEnded, CycleSummary, StepFailed, AutopilotLog, DriveVerified,
                 DriveFailed, WorkerReady, WorkerDraining, WorkerTook, WorkerFetched, WorkerEnded, AgentText, AgentLog,
                 ToolCalled, ToolAnswered, AgentUsage, AgentCompacted, AgentRefused, AgentModel, ChatPrompt,
                 ChatMessage, ChatDiff, ChatEdit, ChatOutput, ChatRemark, ChatReset, FilesListed>;

}  // namespace korun::events
