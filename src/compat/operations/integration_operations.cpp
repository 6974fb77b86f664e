// koru's integrations whose arguments and results are unlike those of any command.
#include "compat/koru/queue_status.hpp"
#include "compat/operation_list.hpp"
#include "compat/scenario.hpp"
#include "ops/changes/self_check.hpp"
#include "ops/runs/work.hpp"

namespace korun::compat {
namespace {

struct ApiQueueArguments {
  ops::RunRequest request{.queue = {.actor = "koru-api", .jobs = 0}};
  int most = 50;

  ops::Parameters parameters() {
    return {{"actor", &request.queue.actor, "", "The name that tickets are assigned to"},
            {"queue_name", &request.queue.queue, "", "Only tickets of this queue"},
            {.name = "max_iterations", .member = &most, .help = "Work at most this many", .minimum = 1}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) {
    request.queue.limit = most;
    const ops::RunResult result = TRY(ops::run_queue(call.caller, request));
    if (result.error) return std::unexpected(*result.error);
    const QueueTally tally = tally_of(result);
    return ops::OperationResult{{{"ok", true}, {"summary", tally.summary()}, {"last_status", tally.last_status}}};
  }
};

struct RegixArguments {
  Json command;

  ops::Parameters parameters() { return {{"command", &command}}; }

  Result<ops::OperationResult> run(const ops::OperationCall& call) const {
    if (!command.is_null()) return fail(Fault::bad_input, "gate.regix takes no command; it runs regix");
    const ops::CheckedGate gate = TRY(ops::run_named_gates(call.caller, {"regix"}, ops::AfterFailure::stop)).at(0);
    return ops::OperationResult{{{"ok", gate.passed()},
                                 {"exit_code", gate.passed() ? 0 : 1},
                                 {"stdout", gate.issues},
                                 {"stderr", gate.summary}}};
  }
};

struct ReadScenarioArguments {
  std::string text;

  ops::Parameters parameters() { return {{.name = "dsl", .member = &text, .help = "The scenario", .alias = "text"}}; }

  Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) const {
    return ops::OperationResult{read_scenario(text).library};
  }
};

struct RoundTripArguments {
  ReadScenarioArguments scenario;

  ops::Parameters parameters() { return scenario.parameters(); }

  Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) const {
    const Json report = TRY(scenario_round_trip(read_scenario(scenario.text).library));
    return ops::OperationResult{.json = report, .exit_code = report["ok"] == true ? 0 : 1};
  }
};

struct WriteScenarioArguments {
  Json library;

  ops::Parameters parameters() { return {{"library", &library, "", "The library, or a list of goals"}}; }

  Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) const {
    const std::string text = TRY(write_scenario(TRY(read_library(dump_json(library), "the library"))));
    return ops::OperationResult{text};
  }
};

// koru's clients send keys that korun has no use for.
ops::Endpoint koru_integration(std::string id, std::string method, ops::EndpointOptions options) {
  options.ignores_unknown_keys = true;
  return ops::on_api(std::move(id), std::move(method), std::move(options));
}

}  // namespace

ops::Operations integration_operations() {
  return {
      {.name = "api.queue",
       .help = "Work the queue",
       .make_arguments = ops::arguments_of<ApiQueueArguments>,
       .trust = ops::TrustNeed::settings,
       .endpoints = {koru_integration("queue.loop", "loop", {.similar_command = "--queue --loop"}),
                     koru_integration("queue.loop", "once", {.defaults = {{"max_iterations", 1}}})}},
      {.name = "api.regix",
       .help = "Run regix",
       .make_arguments = ops::arguments_of<RegixArguments>,
       .trust = ops::TrustNeed::settings,
       .endpoints = {koru_integration("gate.regix", "run", {})}},
      {.name = "dsl.to_library",
       .help = "Convert a scenario to a library",
       .make_arguments = ops::arguments_of<ReadScenarioArguments>,
       .impact = ops::Impact::reads,
       .endpoints = {koru_integration("dsl.to_library", "convert",
                                      {.wrapper = "library", .similar_command = "dsl to-library"})}},
      {.name = "dsl.to_dsl",
       .help = "Convert a library to a scenario",
       .make_arguments = ops::arguments_of<WriteScenarioArguments>,
       .impact = ops::Impact::reads,
       .endpoints = {koru_integration(
           "dsl.to_dsl", "convert", {.wrapper = "dsl", .body_parameter = "library", .similar_command = "dsl to-dsl"})}},
      {.name = "dsl.roundtrip",
       .help = "Check that a scenario survives both conversions",
       .make_arguments = ops::arguments_of<RoundTripArguments>,
       .impact = ops::Impact::reads,
       .endpoints = {
           koru_integration("dsl.roundtrip", "check", {.wrapper = "report", .similar_command = "dsl roundtrip"})}}};
}

}  // namespace korun::compat
