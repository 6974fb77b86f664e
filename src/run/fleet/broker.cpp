#include "run/fleet/broker.hpp"

#include <future>

#include "run/fleet/nats.hpp"
#include "util/core/hash.hpp"
#include "util/os/environment.hpp"

namespace korun::fleet {
namespace {

// Without the place in its own source that the library puts first.
std::string nats_reason(natsStatus status) {
  natsStatus last = NATS_OK;
  const char* text = nats_GetLastError(&last);
  const std::string_view detail = text != nullptr && last == status ? text : "";
  const std::string_view plain = detail.starts_with('(') ? detail.substr(detail.find(')') + 1) : detail;
  return plain.size() > 2 ? std::string(trim(plain.substr(plain.starts_with(':') ? 1 : 0)))
                          : natsStatus_GetText(status);
}

natsStatus set_security(natsOptions* options, const config::FleetSettings& settings) {
  const std::string password = variable("KORUN_FLEET_PASSWORD");
  const std::string token = variable("KORUN_FLEET_TOKEN");
  const auto has_tls = [](const std::string& url) { return url.starts_with("tls:"); };
  natsStatus status = natsOptions_SetSecure(options, std::ranges::any_of(settings.urls, has_tls));
  if (status == NATS_OK && !settings.authority.empty())
    status = natsOptions_LoadCATrustedCertificates(options, settings.authority.c_str());
  if (status == NATS_OK && !settings.certificate.empty())
    status = natsOptions_LoadCertificatesChain(options, settings.certificate.c_str(), settings.key.c_str());
  if (status == NATS_OK && !settings.credentials.empty())
    status = natsOptions_SetUserCredentialsFromFiles(options, settings.credentials.c_str(), nullptr);
  if (status == NATS_OK && !password.empty())
    status = natsOptions_SetUserInfo(options, variable("KORUN_FLEET_USER").c_str(), password.c_str());
  return status == NATS_OK && !token.empty() ? natsOptions_SetToken(options, token.c_str()) : status;
}

Result<> prepare_stream(const Broker::Link& link, jsStreamConfig wanted, const char* subject,
                        const std::stop_token& stop) {
  wanted.Subjects = &subject;
  wanted.SubjectsLen = 1;
  wanted.Replicas = link.replicas;
  const auto prepare = [&](jsErrCode* code) {
    jsStreamInfo* info = nullptr;
    const natsStatus status = js_GetStreamInfo(&info, link.streams.get(), wanted.Name, nullptr, code);
    const std::unique_ptr<jsStreamInfo, NatsDeleter<jsStreamInfo_Destroy>> found(info);
    if (status == NATS_NOT_FOUND) return js_AddStream(nullptr, link.streams.get(), &wanted, nullptr, code);
    if (status != NATS_OK || found->Config->Replicas >= wanted.Replicas) return status;
    found->Config->Replicas = wanted.Replicas;
    return js_UpdateStream(nullptr, link.streams.get(), found->Config, nullptr, code);
  };
  return persist(fmt::format("make the stream {}", wanted.Name), prepare, stop, std::chrono::seconds(20));
}

struct Listening {
  Broker::Listener listener;
  std::promise<void> ended;
};

void pass_on_message(natsConnection* connection, natsSubscription* /*subscription*/, natsMsg* raw, void* listening) {
  const NatsMessage message(raw);
  const std::string_view subject = natsMsg_GetSubject(raw);
  const std::string reply =
      static_cast<Listening*>(listening)->listener(subject.substr(subject.rfind('.') + 1), bytes_of(raw));
  if (natsMsg_GetReply(raw) != nullptr && !reply.empty())
    natsConnection_Publish(connection, natsMsg_GetReply(raw), reply.data(), static_cast<int>(reply.size()));
}

}  // namespace

Result<> persist(std::string_view action, const std::function<natsStatus(jsErrCode*)>& call,
                 const std::stop_token& stop, Duration patience) {
  for (const Stopwatch watch;;) {
    jsErrCode code{};
    const natsStatus status = call(&code);
    if (status == NATS_OK) return {};
    const bool is_final = code == JSNotEnabledErr || code == JSNotEnabledForAccountErr ||
                          code == JSStreamReplicasNotSupportedErr || code == JSStreamNotFoundErr ||
                          status == NATS_CONNECTION_CLOSED;
    // Nobody answers for a stream while it elects a leader, and the library then makes up one of those codes.
    if ((is_final && status != NATS_NO_RESPONDERS) || watch.elapsed() >= patience) {
      return fail(
          Fault::unavailable, "cannot {}: {}", action,
          status == NATS_NO_RESPONDERS ? "JetStream does not answer; start nats-server with -js" : nats_reason(status));
    }
    if (!sleep_for(Duration(250), stop)) return fail(Fault::cancelled, "stopped");
  }
}

Broker::Broker(std::unique_ptr<Link> link) : link_(std::move(link)) {}
Broker::~Broker() = default;

Result<std::unique_ptr<Broker>> Broker::connect(const config::FleetSettings& settings, const Scope& scope) {
  const std::string named = join(settings.urls, ", ");
  scope.announce({Effect::Kind::http, "CONNECT", {{"url", named}, {"unrecorded", true}}});
  natsOptions* options = nullptr;
  natsOptions_Create(&options);
  const std::unique_ptr<natsOptions, NatsDeleter<natsOptions_Destroy>> owned(options);
  std::vector<const char*> urls(settings.urls.size());
  std::ranges::transform(settings.urls, urls.begin(), &std::string::c_str);
  natsOptions_SetServers(options, urls.data(), static_cast<int>(urls.size()));
  natsOptions_SetName(options, "korun");
  natsOptions_SetMaxReconnect(options, -1);
  natsOptions_SetReconnectWait(options, 250);
  natsOptions_SetReconnectJitter(options, 250, 250);
  // A server that has gone silent is left well within a lease.
  natsOptions_SetPingInterval(options, std::max<std::int64_t>(1000, settings.lease.count() / 12));
  natsOptions_SetWriteDeadline(options, 20'000);
  natsOptions_SetSendAsap(options, true);
  // Those addresses were not checked for TLS.
  natsOptions_SetIgnoreDiscoveredServers(options, true);
  // The default prints to the terminal; each call reports its own failure.
  natsOptions_SetErrorHandler(options, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
  auto link = std::make_unique<Link>();
  natsConnection* connection = nullptr;
  natsStatus status = set_security(options, settings);
  if (status == NATS_OK) status = natsConnection_Connect(&connection, options);
  // Debian's nats.c sends no signature if that starts with a zero byte, as one in 256 does.
  if (status == NATS_CONNECTION_AUTH_FAILED && !settings.credentials.empty())
    status = natsConnection_Connect(&connection, options);
  link->connection.reset(connection);
  jsOptions defaults;
  jsOptions_Init(&defaults);
  jsCtx* streams = nullptr;
  if (status == NATS_OK) status = natsConnection_JetStream(&streams, connection, &defaults);
  if (status != NATS_OK)
    return fail(Fault::unavailable, "cannot connect to NATS at {}: {}", named, nats_reason(status));
  link->streams.reset(streams);
  link->replicas = settings.replicas;
  return std::make_unique<Broker>(std::move(link));
}

Result<> Broker::prepare_streams(const std::stop_token& stop) const {
  jsStreamConfig jobs;
  jsStreamConfig_Init(&jobs);
  jsStreamConfig data = jobs;
  jobs.Name = jobs_stream;
  jobs.Retention = js_WorkQueuePolicy;
  jobs.MaxAge = std::chrono::nanoseconds(job_lifetime).count();
  jobs.Duplicates = jobs.MaxAge;
  data.Name = data_stream;
  data.MaxAge = std::chrono::nanoseconds(data_lifetime).count();
  data.MaxMsgsPerSubject = 1;
  TRY(prepare_stream(*link_, data, "korun.data.>", stop));
  return prepare_stream(*link_, jobs, "korun.jobs.*", stop);
}

// A value comes back in base64, inside JSON.
std::size_t Broker::largest_value() const {
  return static_cast<std::size_t>(
      std::min<std::int64_t>(natsConnection_GetMaxPayload(link_->connection.get()), 1 << 20) / 2);
}

Result<> Broker::put(const std::string& name, std::string_view value, Overwrite overwrite,
                     const std::stop_token& stop) const {
  const std::string subject = "korun.data." + name;
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.ExpectNoMessage = overwrite == Overwrite::no;
  const auto publish = [&](jsErrCode* code) {
    const natsStatus status = js_Publish(nullptr, link_->streams.get(), subject.c_str(), value.data(),
                                         static_cast<int>(value.size()), &options, code);
    return *code == JSStreamWrongLastSequenceErr ? NATS_OK : status;
  };
  return persist("store in JetStream", publish, stop);
}

Result<std::optional<std::string>> Broker::get(const std::string& name, const std::stop_token& stop) const {
  const std::string subject = "korun.data." + name;
  natsMsg* raw = nullptr;
  const auto fetch = [&](jsErrCode* code) {
    const natsStatus status = js_GetLastMsg(&raw, link_->streams.get(), data_stream, subject.c_str(), nullptr, code);
    return status == NATS_NOT_FOUND ? NATS_OK : status;
  };
  TRY(persist("read from JetStream", fetch, stop));
  const NatsMessage message(raw);
  return message ? std::optional<std::string>(bytes_of(raw)) : std::nullopt;
}

void Broker::tell(const std::string& subject, std::string_view bytes) const {
  natsConnection_Publish(link_->connection.get(), ("korun." + subject).c_str(), bytes.data(),
                         static_cast<int>(bytes.size()));
}

Result<std::shared_ptr<void>> Broker::listen(const std::string& subject, Listener listener) const {
  const auto listening = std::make_shared<Listening>(std::move(listener));
  natsSubscription* subscription = nullptr;
  const natsStatus status = natsConnection_Subscribe(&subscription, link_->connection.get(),
                                                     ("korun." + subject).c_str(), pass_on_message, listening.get());
  if (status != NATS_OK) return fail(Fault::unavailable, "cannot listen on NATS: {}", nats_reason(status));
  // The library's thread keeps its own hold until it has told of its end.
  const auto tell_end = [](void* held) {
    const std::unique_ptr<std::shared_ptr<Listening>> own(static_cast<std::shared_ptr<Listening>*>(held));
    (*own)->ended.set_value();
  };
  natsSubscription_SetOnCompleteCB(subscription, tell_end, new std::shared_ptr(listening));
  return std::shared_ptr<void>(subscription, [listening](natsSubscription* own) {
    natsSubscription_Destroy(own);
    listening->ended.get_future().wait();
  });
}

Result<Strings> Broker::ask_all(const std::string& subject, Duration silence) const {
  const std::string inbox = "_INBOX." + random_hex(12);
  natsSubscription* raw = nullptr;
  natsStatus status = natsConnection_SubscribeSync(&raw, link_->connection.get(), inbox.c_str());
  const NatsSubscription subscription(raw);
  if (status == NATS_OK)
    status =
        natsConnection_PublishRequest(link_->connection.get(), ("korun." + subject).c_str(), inbox.c_str(), nullptr, 0);
  if (status != NATS_OK) return fail(Fault::unavailable, "cannot ask on NATS: {}", nats_reason(status));
  Strings replies;
  for (natsMsg* next = nullptr; natsSubscription_NextMsg(&next, raw, silence.count()) == NATS_OK;)
    replies.emplace_back(bytes_of(NatsMessage(next).get()));
  return replies;
}

}  // namespace korun::fleet
