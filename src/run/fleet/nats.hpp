#pragma once

#include <nats/nats.h>

#include "run/fleet/broker.hpp"

// What this folder's files share of nats.c.
namespace korun::fleet {

template <auto destroy>
struct NatsDeleter {
  void operator()(auto* pointer) const { destroy(pointer); }
};
using NatsMessage = std::unique_ptr<natsMsg, NatsDeleter<natsMsg_Destroy>>;
using NatsSubscription = std::unique_ptr<natsSubscription, NatsDeleter<natsSubscription_Destroy>>;

constexpr const char* jobs_stream = "KORUN_JOBS";
constexpr const char* data_stream = "KORUN_DATA";

struct Broker::Link {
  std::unique_ptr<natsConnection, NatsDeleter<natsConnection_Destroy>> connection;
  std::unique_ptr<jsCtx, NatsDeleter<jsCtx_Destroy>> streams;
  int replicas = 1;
};

inline std::string_view bytes_of(natsMsg* message) {
  return {natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))};
}

// Calls `call` until it gives NATS_OK, so that a lost connection or leader is waited out. After `patience`,
// Fault::unavailable: "cannot ACTION".
Result<> persist(std::string_view action, const std::function<natsStatus(jsErrCode*)>& call,
                 const std::stop_token& stop, Duration patience = std::chrono::minutes(2));

}  // namespace korun::fleet
