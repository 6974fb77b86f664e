#include "faces/cli/run_summary.hpp"

#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "run/lanes/known_agents.hpp"

namespace korun::cli {
namespace {

using How = TicketOutcome;
using Groups = std::map<How, std::vector<queue::Settled>>;

constexpr std::size_t most_listed = 20;

Groups group_by_outcome(const ops::RunResult& result) {
  Groups groups;
  for (const auto& each : result.settled) {
    const How how = each.how == How::deferred ? How::waiting : each.how == How::completed ? How::obsolete : each.how;
    groups[how].push_back(each);
  }
  for (const auto& each : result.with_missing_blockers) groups[How::waiting].push_back(each);
  for (const auto& ticket : result.earlier) {
    if (ticket.status == tickets::Status::in_progress) {
      const std::string& holder = ticket.execution.assigned_to;
      const std::string reason = fmt::format("{} has it in progress; `korun ticket update {} --status open` frees it",
                                             holder.empty() ? "someone" : holder, ticket.id);
      groups[How::waiting].push_back({.id = ticket.id, .name = ticket.name, .reason = reason});
      continue;
    }
    const How how = ticket.status == tickets::Status::review    ? How::review
                    : ticket.status == tickets::Status::blocked ? How::blocked
                                                                : How::asking;
    std::string reason = how == How::asking ? ticket.inputs.prompt : ticket.execution.last_error;
    if (reason.empty()) reason = receipt_in(ticket.outputs.result).reason;
    groups[how].push_back({.id = ticket.id,
                           .name = ticket.name,
                           .reason = reason.empty() ? "from before this run" : "from before this run: " + reason});
  }
  return groups;
}

std::string section(const Groups& groups, How how, Tone tone, std::string_view heading) {
  if (!groups.contains(how)) return "";
  const auto& tickets = groups.at(how);
  std::vector<Strings> rows;
  for (const auto& each : tickets) {
    if (rows.size() == 2 * most_listed) break;
    const std::string remark = how == How::landed ? "changed " + journal::describe_change(receipt_in(each.receipt))
                                                  : shorten(journal::one_line(each.reason), 300);
    rows.push_back({journal::one_line(each.id), journal::one_line(each.name)});
    rows.push_back({"", paint(Tone::dim, remark)});
  }
  if (tickets.size() > most_listed) rows.push_back({fmt::format("and {} more", tickets.size() - most_listed)});
  return paint(tone, fmt::format("{} ({})", heading, tickets.size())) + "\n" + ops::columns(rows, "  ");
}

std::vector<Strings> next_commands(const ops::RunResult& result, const Groups& groups) {
  std::vector<Strings> rows;
  const auto first = [&](How how) { return journal::one_line(groups.at(how).front().id); };
  if (groups.contains(How::landed)) {
    std::set<std::string> installs;
    for (const auto& each : groups.at(How::landed)) {
      for (const auto& command : receipt_in(each.receipt).install) installs.insert(journal::one_line(command));
    }
    for (const auto& command : installs) rows.push_back({command, "install the dependencies that changed"});
    rows.push_back(
        {"korun show " + first(How::landed), "see a change and its evidence; `korun undo ID` takes it back"});
    const auto is_uncommitted = [](const queue::Settled& each) { return receipt_in(each.receipt).commit.empty(); };
    if (std::ranges::any_of(groups.at(How::landed), is_uncommitted))
      rows.push_back({"git status", "what landed is in your checkout, uncommitted"});
  }
  if (groups.contains(How::review))
    rows.push_back({"korun show " + first(How::review), "then `korun accept ID` or `korun reject ID`"});
  if (groups.contains(How::asking))
    rows.push_back({fmt::format("korun retry {} --note ANSWER", first(How::asking)), "answer its question"});
  if (groups.contains(How::blocked))
    rows.push_back({"korun show " + first(How::blocked), "see what was tried; `korun retry ID` queues it again"});
  if (result.unfiled > 0)
    rows.push_back(
        {"korun auto --until-idle", fmt::format("{} remain to be filed", count_of(result.unfiled, "more problem"))});
  if (!result.spent_budget.empty()) {
    rows.push_back(
        {"korun auto --until-idle --reset-budget", fmt::format("the run's {} budget is spent", result.spent_budget)});
  }
  return rows;
}

}  // namespace

std::string run_summary(const ops::RunResult& result) {
  const Groups groups = group_by_outcome(result);
  std::string text =
      section(groups, How::landed, Tone::good, "Landed") + section(groups, How::obsolete, Tone::good, "Closed") +
      section(groups, How::review, Tone::caution, "For your review") +
      section(groups, How::asking, Tone::caution, "Asking you") + section(groups, How::blocked, Tone::bad, "Blocked") +
      section(groups, How::waiting, Tone::plain, "Still open");
  for (const auto& reason : result.switched_off) text += paint(Tone::caution, "Skipped") + ": " + reason + "\n";
  const auto commands = next_commands(result, groups);
  if (text.empty() && commands.empty()) return result.error ? "" : "Nothing to do. `korun task TEXT` adds a ticket.\n";
  Spend spend;
  for (const auto& each : result.settled) spend += each.spend;
  text += paint(Tone::dim, fmt::format("Took {}{}{}.", format_duration(result.took),
                                       spend.tokens > 0 ? fmt::format(", {} tokens", spend.tokens) : "",
                                       spend.cost > 0 ? fmt::format(", cost {:.4g}", spend.cost) : "")) +
          "\n";
  const auto is_for_agent = [](const queue::Settled& each) { return each.executor == "agent"; };
  if (result.lacks_agent && groups.contains(How::waiting) &&
      std::ranges::any_of(groups.at(How::waiting), is_for_agent)) {
    text += "\nTo connect a model, start Ollama or llama-server, or set KORUN_BASE_URL and KORUN_MODEL.\n";
    if (const Strings agents = lanes::installed_agents(); !agents.empty())
      text += fmt::format("Or use an agent that is installed ({}): add `--lane {}`.\n", join(agents, ", "), agents[0]);
  }
  if (!commands.empty()) text += "\n" + paint(Tone::strong, "Next") + "\n" + ops::columns(commands, "  ");
  return "\n" + text;
}

}  // namespace korun::cli
