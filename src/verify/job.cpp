#include "verify/job.hpp"

#include "workspace/merge.hpp"

namespace korun {
namespace {

std::string path_in_project(const Repository& repository, const Change& change) {
  return (repository.root / change.path).lexically_relative(repository.project);
}

}  // namespace

std::string with_changed_files(const std::string& script, const Repository& repository, const Tree& before,
                               const Tree& after) {
  if (!script.contains(changed_files_mark)) return script;
  Strings words;
  for (const auto& change : difference_between(before, after)) {
    if (change.after) words.push_back(shell_quote(path_in_project(repository, change)));
  }
  return replace_all(script, changed_files_mark, join(words, " "));
}

Result<> apply_limits(const Site& site, const Job& job, Candidate& candidate, const Scope& scope) {
  const TicketLimits& limits = job.limits;
  Strings paths;
  for (const auto& change : candidate.patch) paths.push_back(path_in_project(site.repository, change));
  const std::size_t bytes =
      limits.max_patch_bytes > 0 ? TRY(patch_text(site.objects, candidate.patch, scope)).size() : 0;
  Verdict& verdict = candidate.verdict;
  if (std::string breach = breach_of(limits, paths, bytes); !breach.empty())
    verdict = {.code = "contract", .reason = std::move(breach)};
  if (verdict.decision == Verdict::Decision::done && !limits.review.empty())
    verdict = {Verdict::Decision::review, "promotion", limits.review, verdict.proof};
  return {};
}

Json candidate_to_json(const Candidate& candidate) {
  const Verdict& verdict = candidate.verdict;
  Json json = {{"lane", candidate.lane},
               {"model", candidate.model},
               {"verdict", name_of(verdict.decision)},
               {"code", verdict.code},
               {"reason", verdict.reason},
               {"proof", verdict.proof},
               {"detail", verdict.detail},
               {"snapshot", candidate.snapshot},
               {"tree", candidate.tree},
               {"gates", candidate.gates},
               {"install", candidate.install},
               {"output", candidate.output},
               {"question", candidate.question},
               {"patch", patch_to_json(candidate.patch)}};
  if (!candidate.worker.empty()) json["worker"] = candidate.worker;
  return json;
}

Candidate candidate_from_json(const Json& json) {
  using enum Verdict::Decision;
  const std::string word = text_at(json, "verdict");
  const Verdict::Decision decision = word == "done" ? done : word == "review" ? review : refused;
  return {.lane = text_at(json, "lane"),
          .model = text_at(json, "model"),
          .snapshot = text_at(json, "snapshot"),
          .tree = text_at(json, "tree"),
          .patch = patch_from_json(field(json, "patch")),
          .verdict = {decision, text_at(json, "code"), text_at(json, "reason"), text_at(json, "proof"),
                      text_at(json, "detail")},
          .gates = field(json, "gates"),
          .install = strings_at(json, "install"),
          .output = text_at(json, "output"),
          .question = text_at(json, "question"),
          .worker = text_at(json, "worker")};
}

Json job_to_json(const Job& job) {
  Json earlier = Json::array();
  for (const auto& [diff, verdict] : job.earlier)
    earlier.push_back({{"diff", diff}, {"reason", verdict.reason}, {"detail", verdict.detail}});
  const TicketRules& rules = job.rules;
  return {{"ticket", job.ticket},
          {"title", job.title},
          {"text", job.text},
          {"files", job.files},
          {"notes", job.notes},
          {"target", target_to_json(job.target)},
          {"verify", job.verify},
          {"accept", rules.accept == Accept::target  ? "target"
                     : rules.accept == Accept::gates ? "gates"
                                                     : "proved"},
          {"edits_tests", rules.edits_tests},
          {"test_files", rules.test_files},
          {"waived_gates", rules.waived_gates},
          {"needs_person", rules.needs_person},
          {"limits", limits_to_json(job.limits)},
          {"earlier", earlier},
          {"number", job.number},
          {"keeps_to_files", job.keeps_to_files},
          {"urgent", job.urgent},
          {"discovers", job.discovers}};
}

Job job_from_json(const Json& json) {
  const auto flag = [&](const char* key) { return field(json, key) == true; };
  const std::string accept = text_at(json, "accept");
  Job job{.ticket = text_at(json, "ticket"),
          .title = text_at(json, "title"),
          .text = text_at(json, "text"),
          .files = strings_at(json, "files"),
          .notes = strings_at(json, "notes"),
          .target = target_from_json(field(json, "target")),
          .verify = text_at(json, "verify"),
          .rules = {accept == "target"  ? Accept::target
                    : accept == "gates" ? Accept::gates
                                        : Accept::proved,
                    flag("edits_tests"), strings_at(json, "test_files"), strings_at(json, "waived_gates"),
                    flag("needs_person")},
          .limits = limits_from_json(field(json, "limits")),
          .number = static_cast<std::size_t>(std::clamp(number_at(json, "number"), 0.0, 1e6)),
          .keeps_to_files = flag("keeps_to_files"),
          .urgent = flag("urgent"),
          .discovers = flag("discovers")};
  for (const auto& each : field(json, "earlier"))
    job.earlier.push_back(
        {text_at(each, "diff"), {.reason = text_at(each, "reason"), .detail = text_at(each, "detail")}});
  return job;
}

}  // namespace korun
