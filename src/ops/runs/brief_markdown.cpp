#include "ops/runs/brief.hpp"
#include "tickets/record.hpp"
#include "tickets/wording.hpp"

namespace korun::ops {
namespace {

std::string in_one_line(const std::string& text) { return replace_all(trim(text), "\n", " "); }

// Quoted, so that a ticket's text cannot pass for a section of the brief.
std::string block_quoted(const std::string& text) {
  return "> " + replace_all(head_and_tail(trim(text), 8000), "\n", "\n> ") + "\n\n";
}

std::string ticket_section(const Json& brief) {
  const Json& ticket = brief["ticket"];
  if (brief["environment"]["planfile_initialised"] != true) {
    return "## ⚠ Setup required\n\nThis folder has no tickets yet. Set it up, then read the brief again:\n\n"
           "```sh\nkorun --init\nkorun\n```\n\n";
  }
  if (ticket.is_null()) {
    return fmt::format(
        "## No active ticket\n\nThere is none: {}. `korun task TEXT` adds one, and `korun scan --apply` looks for "
        "some.\n\n",
        in_one_line(text_at(brief, "ticket_error")));
  }
  const std::string kind = text_at(field(ticket, "executor"), "kind");
  std::string text =
      fmt::format("## Active ticket: `{}` — {}\n\n- **status**: `{}`\n- **priority**: `{}`\n- **executor**: `{}`\n",
                  in_one_line(text_at(ticket, "id")), in_one_line(text_at(ticket, "name")), text_at(ticket, "status"),
                  in_one_line(text_at(ticket, "priority")), kind.empty() ? "human" : in_one_line(kind));
  for (const char* key : {"labels", "files", "acceptance_criteria"}) {
    if (!field(ticket, key).empty())
      text += fmt::format("- **{}**: {}\n", key, in_one_line(join(strings_at(ticket, key), "; ")));
  }
  if (const std::string verify = text_at(field(field(ticket, "source"), "context"), "verify"); !verify.empty())
    text += fmt::format("- **done when this passes**: `{}`\n", in_one_line(verify));
  text += "\n";
  const tickets::Ticket read = tickets::ticket_from(ticket, "", "");
  if (const std::string request = tickets::request_of(read); !request.empty() && request != read.name)
    text += block_quoted(request);
  for (const auto& said : tickets::dialogue_of(read)) text += block_quoted(said);
  // Why korun last set it aside, unless that is the question above.
  const std::string last = read.outputs.notes.empty() ? "" : read.outputs.notes.back();
  if (last.starts_with(tickets::own_note_prefix) && last.substr(tickets::own_note_prefix.size()) != read.inputs.prompt)
    text += block_quoted(last);
  return text;
}

std::string ids_where(const Json& list, const char* quality) {
  Strings ids;
  for (const auto& each : list) {
    if (field(each, quality) == true) ids.push_back(fmt::format("`{}`", text_at(each, "id")));
  }
  return ids.empty() ? "none" : join(ids, ", ");
}

std::string environment_section(const Json& brief) {
  const Json& environment = brief["environment"];
  const Json& git = environment["git"];
  Strings markers;
  for (const auto& [name, present] : environment["project"]["markers"].items()) {
    if (present == true) markers.push_back(fmt::format("`{}`", name));
  }
  std::string text = "## Detected environment\n\n";
  if (!git["head"].is_null()) {
    text += fmt::format("- **git**: `{}` at `{}`, {}\n", git["branch"].is_null() ? "no branch" : text_at(git, "branch"),
                        text_at(git, "head"), git["dirty"] == true ? "with uncommitted changes" : "clean");
  }
  text += fmt::format("- **markers**: {}\n- **agents and editors**: {}\n- **semcod tools**: {}\n",
                      markers.empty() ? "none" : join(markers, ", "), ids_where(environment["llm_agents"], "available"),
                      ids_where(environment["semcod_tools"], "available"));
  if (const Json& agent = environment["recommended_agent"]; !agent.is_null())
    text += fmt::format("- **recommended agent**: `{}`\n", text_at(agent, "id"));
  if (const Json& last = brief["autonomy_loop"]["last_run_snapshot"]; last.is_object())
    text += fmt::format("- **last autonomous cycle**: {} at {}\n", number_at(last, "cycle"),
                        in_one_line(text_at(last, "updated_at")));
  return text + "\n";
}

std::string pipeline_section(const Json& pipeline) {
  std::string text;
  for (const auto& phase : field(pipeline, "phases")) {
    text +=
        fmt::format("- **{}**: {}\n", in_one_line(text_at(phase, "id")), in_one_line(text_at(phase, "description")));
    for (const auto& command : strings_at(phase, "commands")) text += fmt::format("  - `{}`\n", in_one_line(command));
  }
  return text.empty()
             ? ""
             : fmt::format("## Project pipeline (`koru.yaml`)\n\nThis is advice; korun runs none of it.\n\n{}\n", text);
}

}  // namespace

std::string ticket_and_rules_as_markdown(const Json& brief) {
  std::string text = ticket_section(brief) + "## Rules\n\n";
  for (const auto& rule : strings_at(brief, "instructions")) text += fmt::format("- {}\n", in_one_line(rule));
  return printable(text);
}

std::string brief_as_markdown(const Json& brief) {
  std::string text = fmt::format("# koru handoff — {}\n\n{}", in_one_line(text_at(brief, "project")),
                                 ticket_and_rules_as_markdown(brief));
  text += "\n## Self-service commands\n\n";
  for (const auto& [name, command] : brief["self_service"].items()) {
    const std::string script = command;
    text += script.contains('\n') ? fmt::format("- **{}**:\n\n      {}\n", name, replace_all(script, "\n", "\n      "))
                                  : fmt::format("- **{}**: `{}`\n", name, script);
  }
  text += fmt::format("\n## Policy (you MUST obey)\n\nOnly `{}` loosens it.\n\n| gate | value |\n| --- | --- |\n",
                      config::policy_file);
  for (const auto& [name, value] : brief["policy"].items()) {
    if (value.is_boolean()) text += fmt::format("| `{}` | `{}` |\n", name, value.get<bool>());
  }
  text += fmt::format("\n{}{}", environment_section(brief), pipeline_section(brief["project_pipeline"]));
  return printable(trim(text)) + "\n";
}

}  // namespace korun::ops
