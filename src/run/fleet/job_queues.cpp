#include "run/fleet/job_queues.hpp"

#include "run/fleet/nats.hpp"

namespace korun::fleet {

std::string JobQueue::name() const {
  return fmt::format("{}{}{}", lease.count(), tags.empty() ? "" : "_", join(tags, "_"));
}

JobQueue JobQueue::named(std::string_view name) {
  const auto parts = split(name, '_');
  if (parts.empty()) return {};
  return {Duration(parse_integer(parts[0]).value_or(0)), {parts.begin() + 1, parts.end()}};
}

Result<> prepare_queue(const Broker& broker, const JobQueue& queue, const std::stop_token& stop) {
  const std::string name = queue.name();
  const std::string subject = "korun.jobs." + name;
  jsConsumerConfig config;
  jsConsumerConfig_Init(&config);
  config.Durable = name.c_str();
  config.FilterSubject = subject.c_str();
  config.AckPolicy = js_AckExplicit;
  config.AckWait = std::chrono::nanoseconds(queue.lease).count();
  config.MaxAckPending = 100'000;
  config.MaxWaiting = 100'000;
  const auto prepare = [&](jsErrCode* code) {
    jsConsumerInfo* info = nullptr;
    const natsStatus status =
        js_GetConsumerInfo(&info, broker.link().streams.get(), jobs_stream, name.c_str(), nullptr, code);
    jsConsumerInfo_Destroy(info);
    return status != NATS_NOT_FOUND
               ? status
               : js_AddConsumer(nullptr, broker.link().streams.get(), jobs_stream, &config, nullptr, code);
  };
  TRY(persist("make a queue", prepare, stop));
  broker.tell("queues", "");
  return {};
}

Result<> enqueue_job(const Broker& broker, const JobQueue& queue, const std::string& id, const Json& note,
                     const std::stop_token& stop) {
  const std::string subject = "korun.jobs." + queue.name();
  const std::string text = dump_json(note);
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MsgId = id.c_str();
  const auto publish = [&](jsErrCode* code) {
    return js_Publish(nullptr, broker.link().streams.get(), subject.c_str(), text.data(), static_cast<int>(text.size()),
                      &options, code);
  };
  return persist("queue the job", publish, stop);
}

Result<std::pair<std::vector<Json>, std::size_t>> queued_jobs(const Broker& broker, std::size_t limit,
                                                              const std::stop_token& stop) {
  constexpr std::uint64_t most_looks = 5000;
  jsCtx* streams = broker.link().streams.get();
  jsStreamState state{};
  const auto read_state = [&](jsErrCode* code) {
    jsStreamInfo* info = nullptr;
    const natsStatus status = js_GetStreamInfo(&info, streams, jobs_stream, nullptr, code);
    if (info != nullptr) state = info->State;
    jsStreamInfo_Destroy(info);
    return status == NATS_NOT_FOUND ? NATS_OK : status;
  };
  TRY(persist("read the queue", read_state, stop, std::chrono::seconds(5)));
  std::vector<Json> notes;
  // Jobs that are finished leave gaps.
  for (auto at = state.FirstSeq;
       at <= std::min(state.LastSeq, state.FirstSeq + most_looks) && notes.size() < std::min(limit, state.Msgs); ++at) {
    natsMsg* raw = nullptr;
    if (js_GetMsg(&raw, streams, jobs_stream, at, nullptr, nullptr) == NATS_OK)
      notes.push_back(parse_json(bytes_of(NatsMessage(raw).get()), "").value_or(Json()));
  }
  return std::pair(std::move(notes), state.Msgs);
}

JobLease::JobLease(std::shared_ptr<void> message, Duration lease_length)
    : length(lease_length), message_(std::move(message)) {
  auto* raw = static_cast<natsMsg*>(message_.get());
  note = parse_json(bytes_of(raw), "").value_or(Json());
  jsMsgMetaData* facts = nullptr;
  if (natsMsg_GetMetaData(&facts, raw) == NATS_OK) deliveries = facts->NumDelivered;
  jsMsgMetaData_Destroy(facts);
}

// An answer that is lost costs only time: the job comes again, and its result is found.
void JobLease::renew() const { natsMsg_InProgress(static_cast<natsMsg*>(message_.get()), nullptr); }
void JobLease::finish() const { natsMsg_AckSync(static_cast<natsMsg*>(message_.get()), nullptr, nullptr); }
void JobLease::give_back(Duration after) const {
  natsMsg_NakWithDelay(static_cast<natsMsg*>(message_.get()), after.count(), nullptr);
}

void JobTaker::find_queues() {
  jsCtx* streams = broker_.link().streams.get();
  since_look_ = {};
  jsConsumerNamesList* raw = nullptr;
  if (js_ConsumerNames(&raw, streams, jobs_stream, nullptr, nullptr) != NATS_OK) return;
  const std::unique_ptr<jsConsumerNamesList, NatsDeleter<jsConsumerNamesList_Destroy>> names(raw);
  for (const char* name : std::span(names->List, names->Count)) {
    const JobQueue queue = JobQueue::named(name);
    if (subscriptions_.contains(name) || queue.lease < std::chrono::seconds(1) ||
        !std::ranges::includes(tags_, queue.tags))
      continue;
    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Stream = jobs_stream;
    options.Consumer = name;
    natsSubscription* subscription = nullptr;
    if (js_PullSubscribe(&subscription, streams, nullptr, name, nullptr, &options, nullptr) != NATS_OK)
      is_stale_ = true;
    if (subscription != nullptr) subscriptions_[name] = NatsSubscription(subscription);
  }
}

std::optional<JobLease> JobTaker::take(const std::stop_token& stop) {
  const Duration between_looks(subscriptions_.empty() ? 1000 : 30'000);
  if (is_stale_.exchange(false) || since_look_.elapsed() > between_looks) find_queues();
  if (subscriptions_.empty()) sleep_for(Duration(50), stop);
  // Each queue in turn, so that none is starved.
  for (std::size_t left = subscriptions_.size(); left > 0 && !stop.stop_requested(); --left) {
    const auto next = subscriptions_.upper_bound(last_);
    const auto& [name, subscription] = *(next == subscriptions_.end() ? subscriptions_.begin() : next);
    last_ = name;
    natsMsgList list{};
    const natsStatus status = natsSubscription_Fetch(&list, static_cast<natsSubscription*>(subscription.get()), 1,
                                                     subscriptions_.size() == 1 ? 1000 : 250, nullptr);
    NatsMessage message(list.Count > 0 ? std::exchange(list.Msgs[0], nullptr) : nullptr);
    natsMsgList_Destroy(&list);
    if (message) return JobLease(std::move(message), JobQueue::named(name).lease);
    if (status != NATS_TIMEOUT) sleep_for(Duration(250), stop);
  }
  return std::nullopt;
}

}  // namespace korun::fleet
