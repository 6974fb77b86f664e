#include "run/queue/filing.hpp"

#include "land/destination.hpp"
#include "run/queue/ticket_job.hpp"

namespace korun::queue {
namespace {

std::string description_hash(const std::string& description) { return sha256_hex(description).substr(0, 8); }

std::string dedupe_key(const scan::Suggestion& suggestion, const std::string& source) {
  if (!suggestion.key.empty()) return suggestion.key;
  Strings files = suggestion.files;
  files.resize(std::min<std::size_t>(files.size(), 3));
  const std::string named = files.empty() ? lower(suggestion.title) : join(files, ":");
  return fmt::format("{}:{}:{}", source, suggestion.signal,
                     suggestion.target.empty() ? named : suggestion.target.front().describe());
}

tickets::Ticket ticket_from(const scan::Suggestion& suggestion, const std::string& source) {
  const bool is_gate_finding = suggestion.signal == "gate_finding";
  tickets::Ticket ticket =
      lane_ticket(suggestion.title, suggestion.description, is_gate_finding ? "koru-gate" : source);
  if (suggestion.signal == "setup" || suggestion.signal == "missing_tool") std::erase(ticket.labels, "llm-ready");
  if (!has(suggestion.labels, "scan") && !is_gate_finding) ticket.labels.emplace_back("scan");
  append(ticket.labels, suggestion.labels);
  ticket.priority = suggestion.priority;
  ticket.files = suggestion.files;
  Json& context = ticket.source.context;
  context = suggestion.context;
  context["signal"] = suggestion.signal;
  context["dedupe_key"] = dedupe_key(suggestion, source);
  context["description_hash"] = description_hash(ticket.description);
  if (suggestion.target.empty()) return ticket;
  ticket.inputs.prompt.clear();
  context["target"] = target_to_json(suggestion.target);
  if (has(suggestion.labels, "edits-tests")) context["fault_in_test"] = true;
  return ticket;
}

// Which problems have a ticket already.
class Coverage {
 public:
  Coverage(const std::vector<tickets::Ticket>& existing, std::string source, const Strings& unmerged)
      : source_(std::move(source)) {
    static const Pattern marker(R"(\[gate-finding:\w+\])");
    for (const auto& ticket : existing) {
      const bool done = ticket.status == tickets::Status::done;
      const bool lapsed = done ? !has(unmerged, receipt_in(ticket.outputs.result).branch)
                               : receipt_in(ticket.outputs.result).status == Receipt::Status::obsolete;
      const std::string key = text_at(ticket.source.context, "dedupe_key");
      if (lapsed) {
        worked_.emplace(key, text_at(ticket.source.context, "description_hash"));
        continue;
      }
      for (auto& aim : target_of(ticket)) aims_.insert(std::move(aim));
      keys_.insert(key);
      for (const auto* text : {&ticket.name, &ticket.description}) {
        for (const auto& found : marker.find_all(*text)) keys_.emplace(found[0]);
      }
      if (tickets::is_finished(ticket.status) || ticket.source.tool != source_) continue;
      open_titles_.insert(ticket.name);
    }
  }

  // False if the problem has a ticket; if not, it counts as having one from now on.
  bool take(const scan::Suggestion& suggestion) {
    if (!suggestion.target.empty())
      return std::ranges::none_of(suggestion.target, [&](const Aim& aim) { return aims_.contains(aim); });
    const std::string key = dedupe_key(suggestion, source_);
    // A report that nobody has written anew still shows what a finished ticket has fixed.
    const bool is_stale =
        worked_.contains({key, ""}) || worked_.contains({key, description_hash(suggestion.description)});
    return !is_stale && !open_titles_.contains(suggestion.title) && keys_.insert(key).second;
  }

 private:
  std::string source_;
  std::set<Aim> aims_;
  std::set<std::string> keys_;
  std::set<std::string> open_titles_;
  std::set<std::pair<std::string, std::string>> worked_;  // key, and the description's hash if korun filed it
};

Result<std::string> signal_executor_kind() {
  std::string kind = lower(trim(variable("KORU_SCAN_EXECUTOR_KIND")));
  if (kind.empty()) return "human";
  if (has(Strings{"human", "agent", "llm"}, kind)) return kind;
  return fail(Fault::bad_input, "KORU_SCAN_EXECUTOR_KIND is '{}'; it must be human, agent or llm", kind);
}

tickets::Ticket flaky_ticket(const std::string& gate, const std::string& test) {
  tickets::Ticket ticket = ticket_from(scan::flaky_suggestion(gate, test), std::string(scan_source));
  ticket.source.context["flaky"] = {{"gate", gate}, {"test", test}};
  ticket.source.context.erase("description_hash");
  ticket.inputs.prompt.clear();
  return ticket;
}

Flaky flaky_named_by(const std::vector<tickets::Ticket>& tickets) {
  Flaky flaky;
  for (const auto& ticket : tickets) {
    const Json& named = field(ticket.source.context, "flaky");
    const bool closed = ticket.status == tickets::Status::done || ticket.status == tickets::Status::canceled;
    if (named.is_object() && !closed) flaky.emplace(text_at(named, "gate"), text_at(named, "test"));
  }
  return flaky;
}

}  // namespace

tickets::Ticket lane_ticket(const std::string& title, const std::string& description, const std::string& source) {
  return {.name = title,
          .description = description,
          .labels = {"koru", "nl-task", "llm-ready"},
          .source = {source},
          .execution = {.state = "ready"},
          .inputs = {.prompt = description},
          .other_keys = {{"executor", {{"kind", "human"}, {"mode", "interactive"}}}}};
}

Result<Filing> file_suggestions(const tickets::Store& store, const std::vector<scan::Suggestion>& suggestions,
                                std::size_t limit, const std::string& source, const Strings& unmerged) {
  const std::string kind = TRY(signal_executor_kind());
  Filing filing;
  const auto choose = [&](const std::vector<tickets::Ticket>& existing) {
    Coverage coverage(existing, source, unmerged);
    filing = {};
    std::vector<tickets::Ticket> chosen;
    for (const auto& suggestion : suggestions) {
      const bool is_fresh = coverage.take(suggestion);
      (is_fresh ? filing.fresh : filing.known).push_back(suggestion);
      if (!is_fresh || chosen.size() >= limit) continue;
      tickets::Ticket& ticket = chosen.emplace_back(ticket_from(suggestion, source));
      if (suggestion.target.empty() && has(ticket.labels, "llm-ready")) ticket.executor.kind = kind;
    }
    return chosen;
  };
  if (limit == 0 || suggestions.empty()) {
    choose(store.initialised() && !suggestions.empty() ? TRY(store.dry().list({.sprint = "all"}))
                                                       : std::vector<tickets::Ticket>());
  } else {
    filing.filed = TRY(store.create(choose));
  }
  return filing;
}

Result<Filing> file_suggestions(const land::RunEnv& run_env, const std::vector<scan::Suggestion>& suggestions,
                                std::size_t limit, const std::string& source, const Scope& scope) {
  Strings unmerged;
  if (!land::destination_for(run_env.settings.land).writes_checkout()) {
    const workspace::GitCall call{
        {"for-each-ref", "--no-merged=HEAD", "--format=%(refname:short)", "refs/heads/korun/"}, "", {}, 129};
    const std::string listed = TRY(workspace::ask_git(run_env.env.site.repository.root, call, scope));
    for (const auto branch : split(listed, '\n')) unmerged.emplace_back(branch);
  }
  return file_suggestions(run_env.store, suggestions, limit, source, unmerged);
}

Result<Strings> close_fixed(const land::RunEnv& run_env, const Reports& reports) {
  const auto is_green = [&](const Aim& aim) {
    const Report& report = report_of(reports, aim.gate);
    return !report.gate.empty() && standing_of(aim, report, report, {}).state == Standing::State::green;
  };
  Strings closed;
  for (const auto& seen : TRY(run_env.store.list({}))) {
    const bool is_open_for_person = seen.status == tickets::Status::open &&
                                    (!tickets::is_for_lanes(seen) || seen.execution.state == "waiting_input");
    const bool waits =
        seen.status == tickets::Status::blocked || seen.status == tickets::Status::review || is_open_for_person;
    const Target target = waits ? target_of(seen) : Target();
    if (target.empty() || !std::ranges::all_of(target, is_green)) continue;
    TRY(tickets::update_work(run_env.store, seen.id, [&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
      if (ticket.status != seen.status) return;
      const std::string reason = describe(target) + " is green already";
      ticket.outputs.result = receipt_to_json({Receipt::Status::done, reason});
      tickets::set_next_status(ticket, history, tickets::NextStatus::done, reason);
      closed.push_back(ticket.id);
    }));
  }
  return closed;
}

Result<std::vector<tickets::Ticket>> exchange_flaky_tests(const land::RunEnv& run_env) {
  return run_env.store.create([&](const std::vector<tickets::Ticket>& existing) {
    const Flaky named = flaky_named_by(existing);
    std::vector<tickets::Ticket> tickets;
    for (const auto& [gate, test] : run_env.env.memory.flaky()) {
      if (gate != "verify" && !named.contains({gate, test})) tickets.push_back(flaky_ticket(gate, test));
    }
    run_env.env.memory.add_flaky(named);
    return tickets;
  });
}

}  // namespace korun::queue
