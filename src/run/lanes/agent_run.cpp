#include "run/lanes/agent_run.hpp"

#include <thread>

#include "run/lanes/command.hpp"
#include "run/lanes/login_copy.hpp"
#include "run/lanes/slot_tools.hpp"

namespace korun::lanes {
namespace {

constexpr std::size_t most_kept_output = 16'000;

std::string one_spaced(std::string_view text) {
  static const Pattern gap(R"(\s+)");
  return gap.replace_all(trim(text), " ");
}

// Empty if the error is the attempt's own.
std::optional<Error> trouble_in(const std::string& error, const std::string& program) {
  static const Pattern login(
      R"((?i)\b401\b|unauthori[sz]ed|authenticat|not (logged|signed) in|log ?in again|/login|auth method|)"
      R"((invalid|incorrect|missing|no) (x-)?api.key|token (has )?(expired|revoked)|credit balance|error -32000)");
  static const Pattern limit(
      R"((?i)\b(429|50[0234]|529)\b|rate.?limit|too many requests|(usage|session|weekly) limit|hit your limit|quota|)"
      R"(resource.exhausted|overloaded|high demand|econnrefused|enotfound|connection (error|refused)|)"
      R"((unable to|cannot) connect|stream disconnected)");
  const std::string words = shorten(one_spaced(error), 300);
  static const Pattern place_in_code(R"((?i)\bline \d+|\w:\d+(:\d+)?\b)");
  const std::string cause = place_in_code.replace_all(error, "");
  if (limit.found_in(cause)) return Error{Fault::unavailable, "it is rate-limited, or its server is down: " + words};
  if (!login.found_in(cause)) return std::nullopt;
  return Error{Fault::bad_input, fmt::format("it is not logged in ({}). Run {} yourself, and log in.", words, program)};
}

}  // namespace

void AgentAccount::note_sign_of_life() {
  const std::scoped_lock lock(mutex_);
  since_sign_ = {};
}

Duration AgentAccount::silent_for() const {
  const std::scoped_lock lock(mutex_);
  return since_sign_.elapsed();
}

void AgentAccount::show(std::string_view text) {
  if (trim(text).empty()) return;
  std::unique_lock lock(mutex_);
  const std::string masked = printable(secrets_.mask(std::string(trim(text))));
  output_ += shorten(masked, 2000) + "\n";
  if (output_.size() > 2 * most_kept_output) output_ = head_and_tail(output_, most_kept_output);
  lock.unlock();
  context_.emit(events::AgentLog{shorten(masked, 2000) + "\n"});
  context_.progress(shorten(one_spaced(masked), 200));
}

void AgentAccount::spend(double tokens, double cost) const {
  if (tokens <= 0 && cost <= 0) return;
  assignment_.on_spend({.tokens = to_count(tokens), .cost = std::max(cost, 0.0)});
}

void AgentAccount::note_error(std::string text) {
  const std::scoped_lock lock(mutex_);
  error_ = std::move(text);
}

void AgentAccount::change_secrets(const std::function<void(Secrets&)>& change) {
  const std::scoped_lock lock(mutex_);
  change(secrets_);
}

std::string AgentAccount::output() const {
  const std::scoped_lock lock(mutex_);
  return secrets_.mask(output_);
}

std::string AgentAccount::error() const {
  const std::scoped_lock lock(mutex_);
  return printable(secrets_.mask(error_));
}

Result<LaneEnd> run_outside_agent(const AgentLaunch& launch, const Assignment& assignment, const Context& context) {
  const workspace::Slot& slot = assignment.slot;
  const workspace::Stage stage = slot.stage();
  workspace::SlotCommand command = TRY(lane_command(launch.settings, assignment, context));
  const Path exchange = stage.sandbox.enabled() ? workspace::inside_sandbox / "exchange" : slot.exchange();
  for (auto& word : command.argv) word = replace_all(word, "{prompt_file}", (exchange / "prompt.md").native());
  for (const auto& [name, value] : field(launch.row, "set").items()) command.environment[name] = value;
  if (command.argv == launch.settings.command) command.input = lane_prompt(assignment);
  const config::PathRules rules(assignment.policy, launch.tools);
  append(command.mounts, guard_mounts(stage, paths_in(slot.tree()), rules));
  const auto login = TRY(LoginCopy::make(stage.sandbox.enabled() ? field(launch.row, "login") : Json(), slot.login()));
  append(command.mounts, login->mounts());

  AgentAccount account(assignment, context);
  const auto sync_login = [&] {
    if (const auto synced = login->sync(); !synced) context.notice(synced.error().message);
    account.change_secrets(std::bind_front(&LoginCopy::add_keys_to, login.get()));
  };
  account.change_secrets([&](Secrets& secrets) {
    for (const auto& name : launch.settings.access.env) secrets.add(variable(name));
    login->add_keys_to(secrets);
  });
  std::stop_source halt;
  const std::stop_callback when_stopped(context.stop, [&] { halt.request_stop(); });
  const Duration silence = launch.settings.silence.value_or(config::LaneSection::silence.default_value());
  std::string cut_short;
  std::jthread watchdog([&, watch = Stopwatch()](const std::stop_token& stop) {
    while (cut_short.empty() && sleep_for(std::chrono::seconds(1), stop)) {
      sync_login();
      if (account.silent_for() >= silence) cut_short = "was silent for " + format_duration(silence);
      if (watch.elapsed() >= launch.settings.timeout)
        cut_short = "was stopped after " + format_duration(launch.settings.timeout);
    }
    halt.request_stop();
  });
  command.timeout = Duration::max();
  const Context scope = context.until(halt.get_token());
  const auto ran = launch.speaks_acp ? run_over_acp(std::move(command), launch.tools, assignment, account, scope)
                                     : run_headless(std::move(command), launch.row, slot, account, scope);
  watchdog = {};
  sync_login();
  if (!ran && (cut_short.empty() || context.stop.stop_requested())) return std::unexpected(ran.error());
  const std::string error = account.error();
  LaneEnd end{account.output() + error, question_of_lane(assignment), cut_short};
  if (cut_short.empty() && !error.empty()) end.failure = "failed: " + shorten(one_spaced(error), 300);
  end.trouble = trouble_in(error, strings_at(launch.row, "run").empty() ? "it" : strings_at(launch.row, "run").front());
  return end;
}

}  // namespace korun::lanes
