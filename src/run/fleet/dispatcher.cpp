#include "run/fleet/dispatcher.hpp"

#include "run/fleet/order.hpp"
#include "run/fleet/report.hpp"
#include "run/fleet/snapshots.hpp"
#include "run/lanes/proposals.hpp"
#include "util/core/hash.hpp"

namespace korun::fleet {
namespace {

constexpr std::size_t most_unread_news = 10'000;

std::string fleet_name_of(const workspace::Site& site) {
  return sha256_hex(host_name() + site.state.string()).substr(0, 16);
}

// Whatever goes wrong in the fleet is the lane's trouble, and must not end the run.
Error as_lanes_trouble(Error error) {
  if (error.fault == Fault::failed || error.fault == Fault::missing) error.fault = Fault::unavailable;
  return error;
}

}  // namespace

Dispatcher::Dispatcher(std::unique_ptr<Broker> broker, config::FleetSettings fleet, const config::Settings& settings,
                       const verify::ProjectEnv& env)
    : broker_(std::move(broker)),
      fleet_(std::move(fleet)),
      settings_(settings),
      env_(env),
      project_(fleet_name_of(env.site)),
      setup_(setup_for_workers(settings, env)) {}

Result<std::unique_ptr<Dispatcher>> Dispatcher::open(const config::FleetSettings& fleet,
                                                     const config::Settings& settings, const verify::ProjectEnv& env,
                                                     const Context& context) {
  auto made = std::make_unique<Dispatcher>(TRY(Broker::connect(fleet, context)), fleet, settings, env);
  TRY(made->broker_->prepare_streams(context.stop));
  const auto deliver = [own = made.get()](std::string_view id, std::string_view bytes) {
    const std::scoped_lock lock(own->mutex_);
    const auto found = own->mailboxes_.find(std::string(id));
    if (found != own->mailboxes_.end() && found->second.news.size() < most_unread_news) {
      found->second.news.emplace_back(bytes);
      found->second.arrived.notify_one();
    }
    return std::string();
  };
  made->listening_ = TRY(made->broker_->listen(fmt::format("news.{}.*", made->project_), deliver));
  return made;
}

// Doing it again changes nothing, unless JetStream has lost something.
Result<> Dispatcher::send(const lanes::RemoteRace& race, const JobQueue& queue, const Context& context) {
  const workspace::Snapshot& snapshot = race.job.snapshot;
  {
    const std::scoped_lock lock(sending_);
    if (!queues_.contains(queue.name())) TRY(prepare_queue(*broker_, queue, context.stop));
    queues_.insert(queue.name());
    if (uploaded_ != snapshot.tree.id()) TRY(upload_snapshot(*broker_, project_, env_.site, snapshot.tree, context));
    uploaded_ = snapshot.tree.id();
  }
  Json order = order_for_worker(race, settings_, env_);
  order["setup"] = setup_;
  TRY(put_payload(*broker_, "order." + race.id, {order}, Broker::Overwrite::no, context.stop));
  const Json note = {{"id", race.id},
                     {"project", project_},
                     {"name", env_.site.repository.project.filename().string()},
                     {"ticket", shorten(race.job.ticket, 200)},
                     {"lane", race.lane},
                     {"tags", queue.tags}};
  return enqueue_job(*broker_, queue, race.id, note, context.stop);
}

std::deque<std::string> Dispatcher::next_news(const std::string& id, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  Mailbox& mailbox = mailboxes_[id];
  mailbox.arrived.wait_for(lock, stop, std::chrono::seconds(1), [&] { return !mailbox.news.empty(); });
  return std::exchange(mailbox.news, {});
}

Result<Payload> Dispatcher::await_report(const lanes::RemoteRace& race, const JobQueue& queue, JobNews& news,
                                         const lanes::AttemptBudget& attempt_budget, const Context& context) {
  using std::chrono::seconds;
  const Stopwatch waited;
  Stopwatch since_look;
  Stopwatch since_news;
  for (bool looks = true; !context.stop.stop_requested();) {
    if (looks) {
      auto report = get_payload(*broker_, "result." + race.id, context.stop);
      if (report && *report) return **std::move(report);
      if (!report && report.error().fault != Fault::unavailable) return std::unexpected(report.error());
      if (!race.is_wanted()) return fail(Fault::conflict, "the ticket was changed meanwhile");
      if (attempt_budget.spent.stop_requested()) broker_->tell("spent." + race.id, "");
      if (attempt_budget.spent.stop_requested() && !news.has_heard())
        return fail(Fault::unavailable, "the budget ran out before a worker took it");
      since_look = {};
    }
    if (!news.has_heard() && waited.elapsed() > seconds(10) && !has_told_of_waiting_.test_and_set()) {
      context.notice(fmt::format("{} waits for a free worker{}; see `korun fleet status`", race.job.ticket,
                                 queue.tags.empty() ? "" : " with --tags " + join(queue.tags, ",")));
    }
    if (since_news.elapsed() > std::max<Duration>(seconds(30), 2 * queue.lease)) {
      {
        const std::scoped_lock lock(sending_);
        queues_.clear();
        uploaded_ = {};
      }
      if (broker_->prepare_streams(context.stop)) std::ignore = send(race, queue, context);
      since_news = {};
    }
    looks = since_look.elapsed() >= seconds(2);
    for (const auto& each : next_news(race.id, context.stop)) {
      news.hear(parse_json(each, "").value_or(Json()));
      looks = looks || each.empty();
      since_news = {};
    }
  }
  return fail(Fault::cancelled, "stopped");
}

// The first result of a job is the only one, so this both stops a worker and keeps others from starting.
void Dispatcher::cancel(const std::string& id) const {
  std::stop_source once;
  once.request_stop();
  std::ignore = put_payload(*broker_, "result." + id, report_of_error({Fault::cancelled, "it was cancelled"}),
                            Broker::Overwrite::no, once.get_token());
  broker_->tell("ended." + id, "");
}

Result<std::vector<Candidate>> Dispatcher::run(const lanes::RemoteRace& race,
                                               const lanes::AttemptBudget& attempt_budget, const Context& context) {
  JobNews news(attempt_budget, context);
  const auto outcome = [&]() -> Result<std::vector<Candidate>> {
    Strings tags = fleet_.tags;
    append(tags, race.tags);
    const auto queue_tags = config::read_tags(tags);
    // It is this ticket's fault, and not the lane's.
    if (!queue_tags)
      return std::vector{
          Candidate{.lane = race.lane,
                    .verdict = {.code = VerdictCode::unsuited,
                                .reason = "in its needs: labels, " + printable(queue_tags.error().message)}}};
    const JobQueue queue{fleet_.lease, *queue_tags};
    context.progress("waiting for a worker");
    {
      const std::scoped_lock lock(mutex_);
      mailboxes_[race.id];
    }
    TRY(send(race, queue, context));
    const Payload report = TRY(await_report(race, queue, news, attempt_budget, context));
    news.hear(report.label);
    return read_report(env_.site, report, race.job.snapshot, context);
  };
  auto candidates = outcome();
  {
    const std::scoped_lock lock(mutex_);
    mailboxes_.erase(race.id);
  }
  if (!candidates) {
    cancel(race.id);
    return std::unexpected(as_lanes_trouble(candidates.error()));
  }
  for (auto& each : *candidates) {
    each.lane = race.lane;
    if (race.job.discovers && each.verdict.is_done()) lanes::judge_proposals(env_.site, each);
  }
  return candidates;
}

std::vector<lanes::Lane> fleet_ladder(const config::Settings& settings, const project::Checks& checks) {
  Strings names = settings.ladder;
  if (names.empty()) {
    names = {"fixers"};
    for (const auto& lane : settings.lanes) names.push_back(lane.name);
    if (settings.provider || settings.lanes.empty()) names.emplace_back("builtin");
  }
  std::vector<lanes::Lane> ladder;
  ladder.reserve(names.size());
  for (const auto& name : names)
    ladder.push_back(name == "fixers" ? lanes::fixers_lane(checks) : lanes::Lane{.name = name});
  return ladder;
}

}  // namespace korun::fleet
