#pragma once

#include "config/policy.hpp"
#include "run/queue/queue.hpp"
#include "util/os/environment.hpp"
#include "util/secrets/secrets.hpp"

// Errands are the tickets that run in the project itself, unjudged: shell, api, llm, mcp and human.
namespace korun::executors {

struct ExecutorEnv {
  Path project;
  const tickets::Store& store;
  const config::Policy& policy;
  Environment environment;  // of commands
  Environment dotenv;       // the project's .env, which may supply keys and nothing else
  Secrets secrets;
  // Empty if the project may run commands; else why the ticket must wait. An error ends the run.
  std::function<Result<std::string>()> lacks_trust;
  // Masked, and fit for a ticket or a terminal.
  std::string cleaned(std::string_view text) const { return printable(secrets.mask(std::string(text))); }
};

struct ExecutorResult {
  std::string failure;  // empty if it succeeded
  std::string summary;  // of a success
  Json result;
  std::string note;
  Spend spend;
};

// `executor_env` must outlive these.
queue::Executor shell_executor(const ExecutorEnv& executor_env);
queue::Executor api_executor(const ExecutorEnv& executor_env);
queue::Executor llm_executor(const ExecutorEnv& executor_env);
// `settings` is Settings::merged.
queue::Executor mcp_executor(const ExecutorEnv& executor_env, const Json& settings);
// `ask` gives the person's answer to a question; empty if they give none.
queue::Executor human_executor(const ExecutorEnv& executor_env,
                               const std::function<std::string(const std::string&)>& ask);

// An executor for trusted projects that closes or blocks the ticket by what `run` gives. An error of `run` blocks the
// ticket; a stop also ends the run.
queue::Executor direct_executor(
    const ExecutorEnv& executor_env,
    const std::function<Result<ExecutorResult>(const tickets::Ticket&, const Context&)>& run);

// A shell ticket's script, or another's prompt.
std::string describe_direct_work(const tickets::Ticket& ticket);
// The method and the address, or what is wrong with them.
Result<std::string> describe_api_call(const tickets::Store& store, const tickets::Ticket& ticket);
// The tool, as the ticket names it.
Result<std::string> describe_mcp_call(const tickets::Store& store, const tickets::Ticket& ticket);

}  // namespace korun::executors
