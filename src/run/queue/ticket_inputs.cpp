#include "run/queue/ticket_inputs.hpp"

#include <ranges>

#include "config/sections/queue.hpp"
#include "tickets/transitions.hpp"
#include "util/formats/yaml.hpp"
#include "verify/job.hpp"

namespace korun::queue {
namespace {

constexpr std::string_view built_in_profiles =
#include "run/queue/verify_profiles.yaml.inc"
    ;

std::string names_in_map(const Json& map) {
  Strings names;
  for (const auto& each : map.items()) names.push_back(each.key());
  return names.empty() ? "none" : join(names, ", ");
}

// Leaves the ticket's own files and the changed ones as the arguments, of those that exist and that the profile checks.
// With none it passes before and after, which proves nothing.
std::string profile_files_script(const Json& profile, const tickets::Ticket& ticket) {
  Strings words;
  std::ranges::transform(ticket.files, std::back_inserter(words), shell_quote);
  words.emplace_back(verify::changed_files_mark);
  Strings patterns;
  for (const auto& extension : config::VerifyProfileSection::allowed_extensions.in(profile))
    patterns.push_back("*" + shell_quote(extension));
  return fmt::format(
      "set --; for file in {}; do case $file in {}) [ -f \"$file\" ] && set -- \"$@\" \"./$file\";; esac; done\n"
      "[ $# -gt 0 ] || exit 0\n",
      join(words, " "), patterns.empty() ? "*" : join(patterns, "|"));
}

Result<std::string> profile_script(const tickets::Ticket& ticket, const Json& queue) {
  Json profiles = TRY(parse_yaml(built_in_profiles, "the built-in verify profiles"));
  for (const auto& [name, profile] : field(queue, "verify_profiles").items()) profiles[name] = profile;
  const Json& profile = field(profiles, trim(ticket.inputs.verify_profile));
  const std::string command(trim(config::VerifyProfileSection::command.in(profile)));
  if (command.empty())
    return fail("queue.verify_profiles has no command for its profile '{}'; there are: {}",
                ticket.inputs.verify_profile, names_in_map(profiles));
  std::string script = replace_all(command, verify::changed_files_mark, R"("$@")");
  if (const double seconds = to_seconds(config::VerifyProfileSection::timeout.in(profile)); seconds > 0)
    script = fmt::format(R"(timeout {:g} sh -c {} sh "$@")", seconds, shell_quote(script));
  return command.contains(verify::changed_files_mark) ? profile_files_script(profile, ticket) + script : script;
}

// What the change's way into the project takes, in koru's words.
Strings capabilities_needed(const tickets::Ticket& ticket, config::Land land) {
  if (ticket.inputs.promotion_mode == "artifact") return {"code.patch.propose"};
  Strings needed = {"code.patch.propose", "code.patch.stage"};
  if (land != config::Land::checkout)
    needed.emplace_back(land == config::Land::branch ? "code.patch.promote_branch" : "code.patch.promote_main");
  return needed;
}

// Follows the contract's name in a sentence. Empty if the contract lets this ticket be worked.
std::string contract_objection(const Json& contract, const tickets::Ticket& ticket, config::Land land,
                               const Path& project) {
  // Nobody holds a ticket whose change a person accepts.
  const std::string wanted = config::ContractSection::actor.in(contract);
  if (const std::string& actor = ticket.execution.assigned_to; !actor.empty() && actor != wanted)
    return fmt::format("is for the actor '{}', not '{}'; see --actor", wanted, actor);
  for (const auto& capability : capabilities_needed(ticket, land)) {
    if (!has(config::ContractSection::allow_capabilities.in(contract), capability))
      return "does not allow " + capability;
  }
  const std::string risk = ticket.inputs.risk_class.empty() ? "r1" : lower(trim(ticket.inputs.risk_class));
  if (!has(Strings{"r0", "r1", "r2", "r3"}, risk) || risk > config::ContractSection::max_risk.in(contract))
    return fmt::format("does not allow the risk class {}", risk);
  const Strings roots = config::ContractSection::workspace_roots.in(contract);
  const auto holds_project = [&](const std::string& root) { return is_inside(project, real_path(project / root)); };
  return roots.empty() || std::ranges::any_of(roots, holds_project) ? "" : "is for other folders";
}

double lane_attempts_of(const tickets::Ticket& ticket) {
  const tickets::WorkHistory history = tickets::WorkHistory::of(ticket);
  return static_cast<double>(std::ranges::count_if(
      history.attempts | std::views::drop(history.round_start), [](const tickets::AttemptRecord& each) {
        return each.outcome != AttemptOutcome::excused && each.lane != "fixers";
      }));
}

}  // namespace

Result<std::string> verify_script_of(const tickets::Ticket& ticket, const config::Settings& settings) {
  std::string command = tickets::verify_command_of(ticket);
  if (!trim(text_at(ticket.source.context, "verify")).empty()) return command;
  const Json& queue = field(settings.merged, "queue");
  const std::string_view profile = trim(ticket.inputs.verify_profile);
  const bool is_raw = profile.empty() || profile == "custom-readonly";
  if (!is_raw) return profile_script(ticket, queue);
  const bool is_korus = ticket.executor.kind == "llm" || !command.empty();
  const bool must_be_listed =
      !profile.empty() || (is_korus && config::QueueSection::verify_require_profile.in(settings.merged));
  if (must_be_listed && !has(config::QueueSection::verify_allowlist.in(settings.merged), command))
    return fail("it needs an inputs.verify_profile, or an inputs.verify_command that is in queue.verify_allowlist");
  return command;
}

verify::TicketLimits limits_of(const tickets::Ticket& ticket, const config::Settings& settings, const Path& project) {
  const Json& contracts = field(field(settings.merged, "queue"), "contracts");
  const std::string name(trim(ticket.inputs.contract));
  const Json& contract = field(contracts, name);
  verify::TicketLimits limits = verify::limits_from_json(contract);
  limits.contract = name;
  const std::string& mode = ticket.inputs.promotion_mode;
  if (mode == "artifact" || (mode == "branch" && settings.land != config::Land::branch))
    limits.review = fmt::format("it is proved, but its promotion_mode {} keeps it out of the checkout", mode);
  if (name.empty()) return limits;
  const std::string objection = contract.is_object()
                                    ? contract_objection(contract, ticket, settings.land, project)
                                    : "is not in queue.contracts, which has: " + names_in_map(contracts);
  if (!objection.empty()) limits.no_change = fmt::format("its contract {} {}", name, objection);
  if (const auto most = config::ContractSection::max_attempts.given_in(contract);
      most && lane_attempts_of(ticket) >= *most)
    limits.no_attempt = fmt::format("its contract {} allows no further attempt; in the last, {}", name,
                                    tickets::WorkHistory::of(ticket).attempts.back().reason);
  return limits;
}

}  // namespace korun::queue
