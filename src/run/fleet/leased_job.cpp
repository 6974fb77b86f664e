#include "run/fleet/leased_job.hpp"

#include <thread>

#include "domain/event_codec.hpp"
#include "run/fleet/report.hpp"
#include "util/core/hash.hpp"

namespace korun::fleet {
namespace {

constexpr int most_starts = 3;
constexpr std::size_t most_refusals = 4;

std::string hex_at(const Json& note, std::string_view key) {
  return to_hex(from_hex(text_at(note, key))).substr(0, 64);
}

Payload report_of_lost_workers(const Json& order) {
  const Candidate none{.verdict = {.code = VerdictCode::kills_workers,
                                   .reason = fmt::format("{} workers were lost while they ran it", most_starts)}};
  return {{{"snapshot", text_at(order, "snapshot")}, {"candidates", Json::array({candidate_to_json(none)})}}};
}

// One that cannot run jobs is always free, and must not speak for those that can and are busy.
bool others_are_working(const Broker& broker) {
  return std::ranges::any_of(broker.ask_all("status", Duration(200)).value_or(Strings()), [](const std::string& reply) {
    return field(parse_json(reply, "").value_or(Json()), "working") == true;
  });
}

}  // namespace

LeasedJob::LeasedJob(JobLease lease, const WorkerSetup& setup, const Broker& broker)
    : lease_(std::move(lease)),
      id_(hex_at(lease_.note, "id")),
      broker_(broker),
      news_subject_(fmt::format("news.{}.{}", hex_at(lease_.note, "project"), id_)),
      teller_(broker, news_subject_, setup.name, setup.secrets),
      secrets_(setup.secrets) {}

void LeasedJob::look_for_result() {
  const std::scoped_lock lock(mutex_);
  should_look_ = true;
  woken_.notify_all();
}

void LeasedJob::keep_lease(const std::stop_token& stop) {
  // Only one try each time, so that the lease is renewed in time whatever becomes of the look.
  std::stop_source once;
  once.request_stop();
  for (;;) {
    {
      std::unique_lock lock(mutex_);
      woken_.wait_for(lock, stop, lease_.length / 4, [&] { return std::exchange(should_look_, false); });
    }
    if (stop.stop_requested() || is_given_back_) return;
    lease_.renew();
    teller_.tell_state();
    if (broker_.get("result." + id_, once.get_token()).value_or(std::nullopt)) superseded_.request_stop();
  }
}

Result<std::string> LeasedJob::hand_in(Payload report, std::string outcome) {
  report.label.update(teller_.summary());
  secrets_.mask_strings_in(report.label);
  TRY(put_payload(broker_, "result." + id_, report, Broker::Overwrite::no, superseded_.get_token()));
  broker_.tell(news_subject_, "");
  broker_.tell("ended." + id_, "");
  lease_.finish();
  return outcome;
}

Result<std::string> LeasedJob::settle(WorkerProject& project, const Context& context) {
  if (id_.empty() || TRY(broker_.get("result." + id_, context.stop))) return fail(Fault::cancelled, "stopped");
  const auto payload = get_payload(broker_, "order." + id_, context.stop);
  if (!payload && payload.error().fault != Fault::bad_input) return std::unexpected(payload.error());
  if (!payload || !*payload) {
    const Error error = payload ? Error{Fault::unavailable, "its order is no longer in JetStream"} : payload.error();
    return hand_in(report_of_error(error), error.message);
  }
  const Json& order = (*payload)->label;
  // JetStream's count of deliveries would include those that never arrived, and those that were given back.
  const auto starts = parse_integer(TRY(broker_.get("starts." + id_, context.stop)).value_or("")).value_or(0);
  if (starts >= most_starts) return hand_in(report_of_lost_workers(order), "not run, as it keeps killing workers");
  TRY(broker_.put("starts." + id_, std::to_string(starts + 1), Broker::Overwrite::yes, context.stop));
  teller_.tell_state();
  const auto ready = project.prepare(order, context);
  is_working_ = ready.has_value();
  if (!ready && !context.stop.stop_requested() && (lease_.deliveries < most_refusals || others_are_working(broker_))) {
    TRY(broker_.put("starts." + id_, std::to_string(starts), Broker::Overwrite::yes, context.stop));
    is_given_back_ = true;
    lease_.give_back(Duration(500));
    // Its slot rests for longer, so that another worker comes first.
    sleep_for(Duration(lease_.deliveries < most_refusals ? 1000 : 5000), context.stop);
    return "given back: " + ready.error().message;
  }
  const int count = static_cast<int>(std::clamp<double>(number_at(order, "count"), 1, config::max_parallel_work));
  const lanes::AttemptBudget attempt_budget{spent_.get_token(), [this](const Spend& more) { teller_.add(more); }};
  const auto candidates =
      ready ? lanes::race(*ready->env, ready->job, ready->baseline, ready->lane, count, attempt_budget, context)
            : std::unexpected(ready.error());
  if (context.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  if (!candidates) return hand_in(report_of_error(candidates.error()), candidates.error().message);
  const Verdict& verdict = candidates->front().verdict;
  return hand_in(TRY(report_of_candidates(ready->env->site, ready->job.snapshot, *candidates, context)),
                 candidates->front().question.empty()
                     ? fmt::format("{}: {}", name_of(verdict.decision()), verdict.reason)
                     : "it asks a question");
}

void LeasedJob::work(WorkerProject& project, const Sink& log) {
  const std::string ticket = text_at(lease_.note, "ticket");
  const auto sink = [&](const Event& event) { is_from_worker(event) ? log(event) : teller_.tell(event); };
  const Context context = Context::of(sink, superseded_.get_token(), ticket);
  context.emit(events::WorkerTook{text_at(lease_.note, "name"), text_at(lease_.note, "lane")});
  const std::jthread keeper([this](const std::stop_token& stop) { keep_lease(stop); });
  const auto outcome = settle(project, context);
  const bool is_over = !outcome && outcome.error().fault == Fault::cancelled;
  if (is_over) lease_.finish();
  const std::string text = outcome   ? *outcome
                           : is_over ? "it was cancelled, or another worker finished it"
                                     : outcome.error().message;
  context.emit(events::WorkerEnded{secrets_.mask(text)});
}

}  // namespace korun::fleet
