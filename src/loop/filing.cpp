#include "loop/filing.hpp"

namespace korun {
namespace {

Ticket ticket_from(const Suggestion& suggestion, const std::string& source) {
  Ticket ticket = lane_ticket(suggestion.title, suggestion.description, source);
  ticket.inputs.prompt.clear();
  ticket.priority = suggestion.priority;
  if (suggestion.signal == "setup") std::erase(ticket.labels, "llm-ready");
  ticket.labels.emplace_back("scan");
  append(ticket.labels, suggestion.labels);
  ticket.files = suggestion.files;
  Json& context = ticket.source.context;
  context["signal"] = suggestion.signal;
  context["dedupe_key"] =
      fmt::format("{}:{}:{}", source, suggestion.signal,
                  suggestion.target.empty() ? lower(suggestion.title) : suggestion.target.front().describe());
  context["description_hash"] = sha256_hex(ticket.description).substr(0, 8);
  if (suggestion.target.empty()) return ticket;
  context["target"] = target_to_json(suggestion.target);
  if (has(suggestion.labels, "edits-tests")) context["fault_in_test"] = true;
  return ticket;
}

Ticket flaky_ticket(const std::string& gate, const std::string& test) {
  Ticket ticket = ticket_from(flaky_suggestion(gate, test), std::string(scan_source));
  ticket.source.context["flaky"] = {{"gate", gate}, {"test", test}};
  ticket.source.context.erase("description_hash");
  return ticket;
}

Flaky flaky_named_by(const std::vector<Ticket>& tickets) {
  Flaky flaky;
  for (const auto& ticket : tickets) {
    const Json& named = field(ticket.source.context, "flaky");
    const bool closed = ticket.status == Status::done || ticket.status == Status::canceled;
    if (named.is_object() && !closed) flaky.emplace(text_at(named, "gate"), text_at(named, "test"));
  }
  return flaky;
}

}  // namespace

Ticket lane_ticket(const std::string& title, const std::string& description, const std::string& source) {
  return {.name = title,
          .description = description,
          .labels = {"koru", "nl-task", "llm-ready"},
          .source = {source},
          .execution = {.state = "ready"},
          .inputs = {.prompt = description}};
}

Result<Filing> file_suggestions(const Desk& desk, const std::vector<Suggestion>& suggestions, std::size_t limit,
                                const std::string& source, const Scope& scope) {
  const std::string listed =
      desk.settings.land != Land::branch
          ? ""
          : TRY(ask_git(
                desk.workshop.site.repository.root,
                {{"for-each-ref", "--no-merged=HEAD", "--format=%(refname:short)", "refs/heads/korun/"}, "", {}, 129},
                scope));
  const auto unmerged = split(listed, '\n');
  Filing filing;
  const auto choose = [&](const std::vector<Ticket>& existing) {
    std::set<Aim> covered;
    for (const auto& ticket : existing) {
      const bool lapsed = ticket.status == Status::done ? !has(unmerged, text_at(ticket.outputs.result, "branch"))
                                                        : text_at(ticket.outputs.result, "verdict") == "obsolete";
      if (lapsed) continue;
      for (auto& aim : target_of(ticket)) covered.insert(std::move(aim));
    }
    filing = {};
    std::vector<Ticket> chosen;
    for (const auto& suggestion : suggestions) {
      const bool is_known =
          std::ranges::any_of(suggestion.target, [&](const Aim& aim) { return covered.contains(aim); });
      (is_known ? filing.known : filing.fresh).push_back(suggestion);
      if (!is_known && chosen.size() < limit) chosen.push_back(ticket_from(suggestion, source));
    }
    return chosen;
  };
  if (limit == 0) {
    choose(desk.store.initialised() ? TRY(desk.store.list({.sprint = "all"})) : std::vector<Ticket>());
  } else {
    filing.filed = TRY(desk.store.create(choose));
  }
  return filing;
}

Result<Strings> close_mended(const Desk& desk, const Reports& reports) {
  const auto is_green = [&](const Aim& aim) {
    const Report& report = report_of(reports, aim.gate);
    return !report.gate.empty() && standing_of(aim, report, report, {}).state == Standing::State::green;
  };
  Strings closed;
  for (const auto& seen : TRY(desk.store.list({}))) {
    const bool is_open_for_person =
        seen.status == Status::open && (!is_for_lanes(seen) || seen.execution.state == "waiting_input");
    const bool waits = seen.status == Status::blocked || seen.status == Status::review || is_open_for_person;
    const Target target = waits ? target_of(seen) : Target();
    if (target.empty() || !std::ranges::all_of(target, is_green)) continue;
    TRY(update_work(desk.store, seen.id, [&](Ticket& ticket, WorkHistory& history) {
      if (ticket.status != seen.status) return;
      const std::string reason = describe(target) + " is green already";
      ticket.outputs.result = unproved_receipt("done", reason);
      bring_to_rest(ticket, history, Resting::done, reason);
      closed.push_back(ticket.id);
    }));
  }
  return closed;
}

Result<std::vector<Ticket>> exchange_flaky_tests(const Desk& desk) {
  return desk.store.create([&](const std::vector<Ticket>& existing) {
    const Flaky named = flaky_named_by(existing);
    std::vector<Ticket> tickets;
    for (const auto& [gate, test] : desk.workshop.memory.flaky()) {
      if (gate != "verify" && !named.contains({gate, test})) tickets.push_back(flaky_ticket(gate, test));
    }
    desk.workshop.memory.add_flaky(named);
    return tickets;
  });
}

}  // namespace korun
