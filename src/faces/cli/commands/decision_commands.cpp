#include "chat/turn_remarks.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/changes/decisions.hpp"
#include "ops/tickets/task.hpp"

namespace korun {
namespace {

struct IdAndText {
  std::string id;
  std::string text;
};

int succeed(std::string_view text) {
  write_out(fmt::format("{} {}\n", paint(Tone::good, "✓"), one_line(text)));
  return 0;
}

Result<int> undo_or_redo_and_say(Direction direction, const Invocation& invocation) {
  const auto [title, files] = TRY(undo_or_redo_agent(Console(invocation).caller(), direction));
  return succeed(describe_undo_or_redo(direction, title, files, "korun "));
}

CommandSpec authorize_command() {
  struct Arguments {
    std::string id;
    Waiver waiver{.authorized_by = variable(variable("KORU_AGENT").empty() ? "USER" : "KORU_AGENT")};
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const Waiver& waiver = given->waiver;
    TRY(authorize_gates(Console(invocation).caller(), given->id, waiver));
    return succeed(fmt::format("{} may land whatever {} says, if its target is green{}.", given->id,
                               waiver.skipped.empty() ? "any gate" : join(waiver.skipped, " or "),
                               waiver.mode == "mandatory_human" ? " and you accept it" : ""));
  };
  return {"authorize",
          "Record that gates do not count for one ticket",
          {ticket_id_option(&given->id),
           {"--mode",
            &given->waiver.mode,
            "With mandatory_human, its change waits in review",
            {"advisory", "auto", "mandatory_human"},
            true},
           {"--reason", &given->waiver.reason, "Why", {}, true},
           {"--skipped", &given->waiver.skipped, "A gate to waive; repeatable (default: all)"},
           {"--authorized-by", &given->waiver.authorized_by, "Who says so (default: $USER)"}},
          run};
}

}  // namespace

CommandSpec task_command() {
  struct Arguments {
    Strings words;
    TaskRequest request;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    given->request.text = join(given->words, " ");
    const CreatedTask task = TRY(create_task(Console(invocation).caller(), given->request));
    write_out(fmt::format("koru task: ✓ {} {} in {}\n", task.reused ? "reused" : "created", one_line(task.ticket.id),
                          one_line(task.file.native())));
    if (task.needs_own_test) {
      write_out("It has no --verify command, so it ends in review unless its change adds a test that proves it.\n");
    }
    return 0;
  };
  TaskRequest& request = given->request;
  return {"task",
          "Add a ticket for the lanes",
          {{"text", &given->words, "What to do"},
           {"--verify", &request.verify, "A command that fails now, and passes once it is done"},
           {"--files", &request.files, "A file that it is about; repeatable"},
           {"-l,--label", &request.labels, "A label, such as edits-tests; repeatable"},
           {"--priority",
            &request.priority,
            "How urgent it is (default: normal)",
            {"critical", "high", "normal", "medium", "low"}},
           {"--sprint", &request.sprint, "Its sprint (default: current)"},
           {"--queue-name", &request.queue, "Its queue (default: default)"},
           {"--dedupe-key", &request.dedupe_key, "Make none if an unfinished ticket has this key"},
           {"--source-tool", &request.source, "The program that files it"},
           {"--source-signal", &request.signal, "What that program saw"},
           {"--tool", &request.tool, "Make it a ticket to connect this tool to the queue; see `korun tools detect`"},
           {"--tool-kind", &request.tool_kind, "The executor to suggest for it", {"human", "shell", "api", "llm"}},
           {"--tool-registry", &request.tool_registry, "A registry file to look it up in"}},
          run};
}

CommandSpec accept_command() {
  struct Arguments {
    Strings ids;
    bool all = false;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    if (given->ids.empty() != given->all) return fail(Fault::bad_input, "name the tickets to accept, or give --all");
    const auto results = TRY(accept_changes(Console(invocation).caller(), given->ids));
    if (results.empty()) write_out("No ticket is in review.\n");
    for (const auto& each : results) {
      if (each.obstacle.empty())
        succeed(fmt::format("{} changed {}", each.ticket.id, describe_change(receipt_in(each.ticket.outputs.result))));
      const Strings installs = each.obstacle.empty() ? receipt_in(each.ticket.outputs.result).install : Strings();
      for (const auto& command : installs)
        write_out(fmt::format("Its dependencies changed; run: {}\n", one_line(command)));
    }
    return std::ranges::all_of(results, [](const Acceptance& each) { return each.obstacle.empty(); }) ? 0 : 1;
  };
  return {"accept",
          "Land a change that is in review, after judging it again",
          {{"id", &given->ids, "The tickets"}, {"--all", &given->all, "Every ticket in review"}},
          run};
}

CommandSpec reject_command() {
  const auto given = std::make_shared<IdAndText>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    TRY(reject_change(Console(invocation).caller(), given->id, given->text));
    return succeed(fmt::format("Rejected {0}. It is blocked until `korun retry {0}`.", given->id));
  };
  return {"reject",
          "Turn down a change that is in review",
          {ticket_id_option(&given->id), {"-r,--reason", &given->text, "Why; a later attempt is told"}},
          run};
}

CommandSpec undo_command() {
  const auto id = std::make_shared<std::string>();
  const auto run = [id](const Invocation& invocation) -> Result<int> {
    if (id->empty()) return undo_or_redo_and_say(Direction::undo, invocation);
    const StoredCandidate undone = TRY(undo_change(Console(invocation).caller(), *id));
    const bool on_branch = undone.commit && !undone.commit->branch.empty();
    const std::string what =
        on_branch ? "deleted the branch " + undone.commit->branch
                  : "took back its change to " + describe_change({.files = paths_of(undone.candidate.patch)});
    return succeed(fmt::format("Undid {0}: {1}{2}. It is blocked until `korun retry {0}` or `korun accept {0}`.", *id,
                               what, undone.commit && !on_branch ? ", uncommitted" : ""));
  };
  return {"undo",
          "Take back one change, and nothing else",
          {{"id", id.get(), "Its ticket (default: the built-in agent's last change in your checkout)"}},
          run};
}

CommandSpec redo_command() {
  return {"redo",
          "Put back what `korun undo` without a ticket took",
          {},
          std::bind_front(undo_or_redo_and_say, Direction::redo)};
}

CommandSpec retry_command() {
  const auto given = std::make_shared<IdAndText>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    TRY(retry_ticket(Console(invocation).caller(), given->id, given->text));
    return succeed(fmt::format("{} is queued again. Next: korun --queue --loop", given->id));
  };
  return {"retry",
          "Queue a ticket again, with fresh attempts",
          {ticket_id_option(&given->id), {"-n,--note", &given->text, "An answer or a hint for the lane"}},
          run};
}

CommandSpec gate_command() { return {.name = "gate", .help = "Waive gates", .subcommands = {authorize_command()}}; }

}  // namespace korun
