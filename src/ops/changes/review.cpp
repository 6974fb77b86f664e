#include "ops/changes/review.hpp"

#include <thread>

#include "agent/llm/discovery.hpp"
#include "agent/model_query.hpp"
#include "chat/project_knowledge.hpp"
#include "ops/changes/review_questions.hpp"
#include "run/queue/filing.hpp"
#include "run/queue/intake.hpp"
#include "util/core/hash.hpp"
#include "util/os/record.hpp"

namespace korun::ops {
namespace {

constexpr int review_cache_version = 1;

struct ReviewAnswer {
  Result<std::vector<agent::Finding>> findings = fail(Fault::cancelled, "stopped");
  bool was_known = false;
};

ReviewAnswer answer_to(const ReviewQuestion& question, const agent::ModelQuery& reviewer, const Path& state,
                       const Context& context) {
  const std::string key =
      sha256_hex(reviewer.provider.model + "\n" + reviewer.settings.language + "\n" + question.text);
  const Path file = state / "caches/review" / (key + ".json");
  if (auto known = agent::read_findings(text_at(read_record(file, review_cache_version).value_or(Json()), "reply")))
    return {*std::move(known), true};
  const Context own = context.about(question.subject);
  own.progress("being reviewed");
  const auto reply = reviewer.ask(question.text, own);
  own.progress("");
  if (!reply) return {std::unexpected(reply.error())};
  auto findings = agent::read_findings(*reply);
  if (!findings) return {fail("the model's reply holds neither a finding nor NO_ISSUES")};
  const auto kept = write_record(file, review_cache_version, {{"reply", *reply}}, Durability::cached);
  if (!kept) return {std::unexpected(kept.error())};
  return {*std::move(findings)};
}

// An error that any other question would meet too leaves the rest unasked.
std::vector<ReviewAnswer> answers_to(const std::vector<ReviewQuestion>& questions, const agent::ModelQuery& reviewer,
                                     const Path& state, const Context& context) {
  std::vector<ReviewAnswer> answers(questions.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t each = next++; each < questions.size(); each = next++) {
      answers[each] = answer_to(questions[each], reviewer, state, context);
      const auto& findings = answers[each].findings;
      if (!findings && findings.error().fault != Fault::failed) next = questions.size();
    }
  };
  std::vector<std::jthread> threads(agent::parallel_tasks(reviewer.provider, reviewer.settings));
  for (auto& thread : threads) thread = std::jthread(work);
  threads.clear();
  return answers;
}

}  // namespace

std::string ReviewResult::summary() const {
  if (files.empty() && deleted.empty()) return "No code has changed. Name a commit to compare with, or give --all.";
  std::string text = fmt::format("{} in {}", findings.empty() ? "No finding" : count_of(findings.size(), "finding"),
                                 count_of(files.size(), "file"));
  if (!failures.empty()) text = "The review is incomplete. " + text;
  if (!deleted.empty()) text += fmt::format("; {} not reviewed", count_of(deleted.size(), "deleted file"));
  if (cached > 0) text += fmt::format("; {} of {} answers from the cache", cached, cached + asked);
  if (dropped > 0) text += fmt::format("; {} dropped for naming no real line", dropped);
  return text + ".";
}

Result<ReviewResult> review_code(project::Project& project, const std::optional<config::ProviderSettings>& named,
                                 const ReviewRequest& request, const Context& context) {
  const auto session = TRY(queue::Session::open(project, queue::Session::Purpose::to_read));
  const agent::ModelQuery reviewer{TRY(llm::provider_for_task(named, context)),
                                   TRY(config::read_agent_settings(project.settings.merged)),
                                   session->opening().secrets};
  const auto knowledge = TRY(chat::open_knowledge(project));
  knowledge->report_problems(context);
  const ReviewScope scope = TRY(prepare_review(*session, *knowledge, request, reviewer.room_in_bytes(), context));
  if (project.store.initialised()) project.start_journal();
  const auto answers = answers_to(scope.questions, reviewer, session->run_env().env.site.state, context);
  ReviewResult result{.deleted = scope.deleted};
  for (const auto& [path, content] : scope.files) result.files.push_back(path);
  for (std::size_t each = 0; each < answers.size(); ++each) {
    const auto& [findings, was_known] = answers[each];
    const std::string& subject = scope.questions[each].subject;
    if (!findings && findings.error().fault != Fault::failed) return std::unexpected(findings.error());
    ++(was_known ? result.cached : result.asked);
    if (!findings) result.failures.push_back(fmt::format("{}: {}", subject, findings.error().message));
    for (agent::Finding finding : findings.value_or(std::vector<agent::Finding>())) {
      // A model that was shown one file means that one, however it writes the path.
      if (scope.files.contains(subject) && !scope.files.contains(finding.path)) finding.path = subject;
      const auto file = scope.files.find(finding.path);
      if (file != scope.files.end() && agent::anchor_finding(finding, file->second)) {
        result.findings.push_back(std::move(finding));
      } else {
        ++result.dropped;
      }
    }
  }
  result.findings = agent::merged_findings(std::move(result.findings));
  return result;
}

Result<std::vector<tickets::Ticket>> file_findings(const tickets::Store& store,
                                                   const std::vector<agent::Finding>& findings) {
  constexpr std::array priorities{"high", "normal", "low"};
  std::vector<tickets::Ticket> tickets;
  for (const auto& finding : findings) {
    const std::string text = fmt::format("A model's review of {}, line {}:\n\n    {}\n\n{}\n\n{}", finding.path,
                                         finding.line, finding.code, finding.problem, finding.fix);
    tickets::Ticket& ticket = tickets.emplace_back(queue::lane_ticket(
        shorten(finding.path + ": " + finding.problem, 120), std::string(trim(text)), "korun-review"));
    ticket.priority = priorities.at(std::to_underlying(finding.severity));
    ticket.files = {finding.path};
    ticket.labels.emplace_back("code-review");
    ticket.source.context["dedupe_key"] = "review:" + finding.fingerprint();
  }
  return TRY(queue::file_unless_known(store, tickets, queue::Closed::covers)).filed;
}

}  // namespace korun::ops
