#include "verify/job.hpp"

#include "workspace/merge.hpp"

namespace korun::verify {
namespace {

std::string path_in_project(const workspace::Repository& repository, const Change& change) {
  return (repository.root / change.path).lexically_relative(repository.project);
}

}  // namespace

std::string with_changed_files(const std::string& script, const workspace::Repository& repository,
                               const workspace::Tree& before, const workspace::Tree& after) {
  if (!script.contains(changed_files_mark)) return script;
  Strings words;
  for (const auto& change : workspace::difference_between(before, after)) {
    if (change.after) words.push_back(shell_quote(path_in_project(repository, change)));
  }
  return replace_all(script, changed_files_mark, join(words, " "));
}

Result<> apply_limits(const workspace::Site& site, const Job& job, Candidate& candidate, const Scope& scope) {
  const TicketLimits& limits = job.limits;
  Strings paths;
  for (const auto& change : candidate.patch) paths.push_back(path_in_project(site.repository, change));
  const std::size_t bytes =
      limits.max_patch_bytes > 0 ? TRY(workspace::patch_text(site.objects, candidate.patch, scope)).size() : 0;
  Verdict& verdict = candidate.verdict;
  if (std::string breach = breach_of(limits, paths, bytes); !breach.empty())
    verdict = {.code = VerdictCode::contract, .reason = std::move(breach)};
  if (verdict.is_done() && !limits.review.empty()) verdict = {VerdictCode::promotion, limits.review, verdict.proof};
  return {};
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
          {"accept", rules.accept == config::Accept::target  ? "target"
                     : rules.accept == config::Accept::gates ? "gates"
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
          .rules = {accept == "target"  ? config::Accept::target
                    : accept == "gates" ? config::Accept::gates
                                        : config::Accept::proved,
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

}  // namespace korun::verify
