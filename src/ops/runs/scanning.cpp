#include "ops/runs/scanning.hpp"

#include "verify/baseline.hpp"
#include "verify/coverage.hpp"

namespace korun::ops {
namespace {

Result<std::vector<scan::Suggestion>> gate_suggestions(const land::RunEnv& run_env, const workspace::Snapshot& snapshot,
                                                       bool closes_fixed, const Context& context) {
  const verify::ProjectEnv& env = run_env.env;
  const Reports reports = TRY(verify::run_all_gates(env, snapshot, context));
  for (const auto& id : closes_fixed ? TRY(queue::close_fixed(run_env, reports)) : Strings()) {
    context.about(id).emit(
        events::TicketSettled{.how = TicketOutcome::obsolete, .reason = "its target is green already"});
  }
  return scan::suggest(env.checks, workspace::ProjectFiles(env.site, snapshot.tree), reports, env.memory.flaky());
}

bool names_path(const scan::Suggestion& suggestion, const std::string& given) {
  std::string path = Path(replace_all(trim(given), "\\", "/")).lexically_normal();
  if (path.ends_with('/')) path.pop_back();
  return path == "." || suggestion.title.contains(path) || suggestion.description.contains(path) ||
         std::ranges::any_of(suggestion.files, [&](const auto& file) { return file.contains(path); });
}

// A failing test that the gates have found too keeps only their ticket, which has a target.
void add_signals(std::vector<scan::Suggestion>& suggestions, const std::vector<scan::Suggestion>& signals) {
  std::set<std::string> found_by_gates;
  for (const auto& each : suggestions) {
    for (const auto& aim : each.target) found_by_gates.insert("junit:" + aim.name);
  }
  for (const auto& each : signals) {
    if (!found_by_gates.contains(each.key)) suggestions.push_back(each);
  }
  std::ranges::stable_sort(suggestions, {}, scan::urgency_of);
}

bool needs_trust_to_scan(const SignalRequest& request) {
  return std::ranges::any_of(request.sources, &scan::SignalSource::runs_commands);
}

// Null where the request, or the lack of a repository, leaves the gates out.
Result<std::unique_ptr<queue::Session>> session_for_scan(project::Project& project, const ScanRequest& request) {
  if (!request.runs_gates) return nullptr;
  const auto repository = workspace::find_repository(project.folder);
  if (repository || !request.signals || repository.error().fault != Fault::bad_input)
    return queue::Session::open(project);
  project.context.notice("no gate was run: " + repository.error().message);
  return nullptr;
}

}  // namespace

Result<std::vector<scan::Suggestion>> signal_suggestions(project::Project& project, const SignalRequest& request) {
  if (needs_trust_to_scan(request)) TRY(project.require_trust(true));
  const scan::ScanInput input = TRY(scan::ScanInput::of(project.folder, project.context));
  std::vector<scan::Suggestion> found = scan::hygiene_signals(input);
  for (const auto& report : request.reports) append(found, TRY(scan::report_signals(input, report)));
  for (const auto& source : request.sources) append(found, TRY(source.find(input)));
  if (project.context.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  const Secrets secrets = project.secrets();
  for (auto& each : found) {
    each.title = shorten(replace_all(printable(secrets.mask(each.title)), "\n", " "), 120);
    each.description = head_and_tail(printable(secrets.mask(each.description)), 2000);
  }
  std::ranges::stable_sort(found, {}, [](const scan::Suggestion& each) {
    return std::tuple<std::ptrdiff_t, std::string_view, std::string_view>(scan::urgency_of(each), each.signal,
                                                                          each.title);
  });
  return found;
}

Result<queue::Filing> file_signals(const project::Project& project, const std::vector<scan::Suggestion>& suggestions,
                                   std::size_t limit) {
  return queue::file_suggestions(project.store, suggestions, limit, std::string(queue::scan_source), {});
}

Result<> announce_gates(const queue::Session& session, const Context& context) {
  const verify::ProjectEnv& env = session.run_env().env;
  const Reports reports = TRY(verify::run_all_gates(env, session.opening(), context));
  verify::announce_reports(env, reports, context);
  const workspace::ProjectFiles files(env.site, session.opening().tree);
  TRY(verify::check_that_tests_run(env.checks, files, reports));
  if (const Strings missed = verify::tests_not_run(env.checks, files, reports); !missed.empty())
    context.notice(fmt::format(
        "no gate runs the tests in {}. If they should run, give their command as gates.NAME.run in koru.yaml",
        shorten(printable(join(missed, ", ")), 200)));
  return {};
}

Result<queue::Filing> file_failures(const land::RunEnv& run_env, std::size_t limit, const Context& context) {
  const workspace::Snapshot snapshot = TRY(run_env.checkout.recent_snapshot(context));
  return queue::file_suggestions(run_env, TRY(gate_suggestions(run_env, snapshot, true, context)), limit,
                                 std::string(queue::scan_source), context);
}

Result<queue::Filing> scan_project(const project::Caller& caller, const ScanRequest& request) {
  const auto project = TRY(project::Project::open(caller));
  const Context& context = project->context;
  const auto session = TRY(session_for_scan(*project, request));
  const bool runs_commands = session || (request.signals && needs_trust_to_scan(*request.signals));
  if (project->store.initialised() && (request.apply || runs_commands)) project->start_journal();
  const auto signals =
      request.signals ? TRY(signal_suggestions(*project, *request.signals)) : std::vector<scan::Suggestion>();
  std::vector<scan::Suggestion> suggestions;
  if (session) {
    const bool has_store = project->store.initialised();
    if (has_store) TRY(queue::exchange_flaky_tests(session->run_env()));
    TRY(announce_gates(*session, context));
    suggestions = TRY(gate_suggestions(session->run_env(), session->opening(), request.apply && has_store, context));
  }
  add_signals(suggestions, signals);
  for (const auto& path : request.paths) {
    const bool is_named = std::ranges::any_of(suggestions, [&](const auto& each) { return names_path(each, path); });
    if (!is_named && !path_exists(project->folder / trim(path)))
      context.notice(fmt::format("--path {} names nothing in {}", path, project->folder.string()));
  }
  std::erase_if(suggestions, [&](const scan::Suggestion& each) {
    return !request.paths.empty() && std::ranges::none_of(request.paths, std::bind_front(names_path, std::cref(each)));
  });
  const std::size_t limit = request.apply ? request.limit : 0;
  if (limit > 0 && !suggestions.empty() && !project->store.initialised()) {
    project->start_journal();
    TRY(project->store.initialise());
    context.notice("made .planfile for the tickets; `korun --init --force` sets up the rest");
  }
  if (session) return queue::file_suggestions(session->run_env(), suggestions, limit, request.source, context);
  return queue::file_suggestions(project->store, suggestions, limit, request.source, {});
}

}  // namespace korun::ops
