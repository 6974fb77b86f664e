#include "run/lanes/plan_runner.hpp"

#include <condition_variable>
#include <deque>
#include <thread>

namespace korun::lanes {
namespace {

using Is = StepState::Is;

bool share_a_file(const agent::PlanStep& one, const agent::PlanStep& other) {
  return std::ranges::any_of(one.files, std::bind_front(agent::covers_path, other.files)) ||
         std::ranges::any_of(other.files, std::bind_front(agent::covers_path, one.files));
}

verify::Job job_for_step(verify::Job job, const agent::Plan& plan, std::size_t place) {
  job.text += fmt::format("\n\n{}\n\n## The plan\n", head_and_tail(plan.context, 4000));
  for (std::size_t each = 0; each < plan.steps.size(); ++each)
    job.text += fmt::format("{}. {}\n", each + 1, plan.steps[each].title);
  const agent::PlanStep& step = plan.steps[place];
  job.text += fmt::format("\n## Do step {} alone: {}\n{}", place + 1, step.title, step.text);
  job.files = step.files;
  job.keeps_to_files = true;
  return job;
}

// Empty if its work can be kept.
std::string fault_of_step(const Candidate& candidate, const agent::PlanStep& step,
                          const workspace::Repository& repository) {
  if (!candidate.question.empty()) return "it asks: " + candidate.question;
  if (candidate.verdict.is_judged()) return candidate.verdict.reason;
  for (const auto& change : candidate.patch) {
    const std::string_view path = workspace::in_project(repository, change.path);
    if (!change.path.starts_with(repository.prefix) || !agent::covers_path(step.files, path))
      return fmt::format("it changed {}, which is not among its files, so its work was dropped", printable(path));
  }
  return candidate.patch.empty() ? "it changed nothing: " + shorten(candidate.output, 300) : "";
}

class StepGraph {
 public:
  StepGraph(const verify::ProjectEnv& env, verify::Job& job, const agent::Plan& plan, const PlanOptions& options)
      : env_(env), job_(job), plan_(plan), options_(options), states_(plan.steps.size()) {}

  Result<std::vector<StepState>> run(const verify::Baseline& baseline, const Lane& lane, const Context& context) {
    const std::stop_callback when_stopped(context.stop, [this] { halt_.request_stop(); });
    std::vector<std::jthread> threads;
    for (;;) {
      if (const auto place = halt_.stop_requested() ? std::nullopt : next_step()) {
        threads.emplace_back([&, place, job = job_for_step(job_, plan_, *place)] {
          const Context own = context.about(fmt::format("step {}", *place + 1)).until(halt_.get_token());
          auto candidate = produce_candidate(env_, job, baseline, lane, {.on_spend = [](const Spend&) {}}, own);
          own.progress("");
          const std::scoped_lock lock(mutex_);
          ended_.emplace_back(*place, std::move(candidate));
          has_ended_.notify_one();
        });
      } else if (std::ranges::count(states_, Is::running, &StepState::is) > 0) {
        take_ended_step();
      } else {
        break;
      }
    }
    if (error_) return std::unexpected(*error_);
    if (context.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
    return states_;
  }

 private:
  void set(std::size_t place, Is is, std::string reason = "") {
    states_[place] = {is, std::move(reason)};
    options_.on_change(place, states_[place]);
  }

  bool can_be_settled(std::size_t place) const {
    const agent::PlanStep& step = plan_.steps[place];
    for (std::size_t other = 0; other < states_.size(); ++other) {
      const Is is = states_[other].is;
      if (has(step.after, other) && (is == Is::waiting || is == Is::running)) return false;
      if (is == Is::running && share_a_file(step, plan_.steps[other])) return false;
    }
    return states_[place].is == Is::waiting;
  }

  // Settles those that need no work on its way.
  std::optional<std::size_t> next_step() {
    std::size_t place = 0;
    while (place < states_.size() && std::ranges::count(states_, Is::running, &StepState::is) < options_.width) {
      if (!can_be_settled(place)) {
        ++place;
        continue;
      }
      const agent::PlanStep& step = plan_.steps[place];
      const auto lacking = std::ranges::find_if(step.after, [&](auto other) { return states_[other].is != Is::done; });
      if (lacking != step.after.end()) {
        set(place, Is::skipped, fmt::format("it needs step {}", *lacking + 1));
      } else if (step.files.empty()) {
        set(place, Is::done);
      } else if (!options_.may_start(place)) {
        set(place, Is::skipped, "the user skipped it");
      } else {
        set(place, Is::running);
        return place;
      }
      place = 0;
    }
    return std::nullopt;
  }

  void take_ended_step() {
    std::unique_lock lock(mutex_);
    has_ended_.wait(lock, [this] { return !ended_.empty(); });
    const auto [place, candidate] = std::move(ended_.front());
    ended_.pop_front();
    lock.unlock();
    const workspace::Site& site = env_.site;
    const std::string fault = candidate ? fault_of_step(*candidate, plan_.steps[place], site.repository) : "";
    if (!fault.empty()) return set(place, Is::failed, fault);
    auto tree =
        candidate ? job_.snapshot.tree.with(site.objects, candidate->patch) : std::unexpected(candidate.error());
    if (tree) {
      job_.snapshot.tree = *std::move(tree);
      return set(place, Is::done);
    }
    states_[place].is = Is::failed;
    if (!error_) error_ = tree.error();
    halt_.request_stop();
  }

  const verify::ProjectEnv& env_;
  verify::Job& job_;
  const agent::Plan& plan_;
  const PlanOptions& options_;
  std::vector<StepState> states_;
  std::optional<Error> error_;
  std::stop_source halt_;
  std::mutex mutex_;  // guards the one below
  std::deque<std::pair<std::size_t, Result<Candidate>>> ended_;
  std::condition_variable has_ended_;
};

}  // namespace

Result<std::vector<StepState>> run_plan(const verify::ProjectEnv& env, verify::Job& job,
                                        const verify::Baseline& baseline, const agent::Plan& plan, const Lane& lane,
                                        const PlanOptions& options, const Context& context) {
  return StepGraph(env, job, plan, options).run(baseline, lane, context);
}

}  // namespace korun::lanes
