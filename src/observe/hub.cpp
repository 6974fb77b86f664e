#include "observe/hub.hpp"

#include "tickets/timestamp.hpp"
#include "util/server/socket_client.hpp"

namespace korun::observe {
namespace {

constexpr auto clock_tolerance = std::chrono::minutes(5);
constexpr Duration receipt_patience = std::chrono::seconds(2);
constexpr std::size_t most_envelopes_heard = 1000;

WebResponse relay_refusal(int status, const std::string& reason) { return {status, "text/plain", reason + "\n"}; }

}  // namespace

MeshHub::MeshHub(std::string key, std::function<void(const MeshEnvelope&)> accepted,
                 std::function<void(const std::string&)> dropped)
    : key_(std::move(key)), accepted_(std::move(accepted)), dropped_(std::move(dropped)) {}

bool MeshHub::proves_key(const MeshEnvelope& envelope) {
  const std::string earliest = iso_time(now() - clock_tolerance);
  const std::string made = tickets::uniform_time(envelope.created_at);
  recent_.erase(recent_.begin(), recent_.lower_bound({earliest, ""}));
  return tickets::is_uniform_time(made) && made >= earliest && made <= iso_time(now() + clock_tolerance) &&
         recent_.emplace(made, envelope.hmac).second;
}

Result<> MeshHub::take(std::string_view text, const std::shared_ptr<SocketLink>& sender) {
  const MeshEnvelope envelope = TRY(MeshEnvelope::from_wire(text));
  if (!envelope.is_signed_with(key_)) return fail("its signature does not match the relay's key");
  const auto wire = std::make_shared<const std::string>(envelope.wire());
  const std::scoped_lock lock(mutex_);
  if (proves_key(envelope)) peers_[sender] = envelope.from;
  accepted_(envelope);
  for (const auto& [peer, name] : peers_) {
    if (peer != sender && (envelope.to == "*" || envelope.to == name)) peer->send(wire);
  }
  return {};
}

WebSite MeshHub::site(bool on_loopback) {
  const auto admit = [on_loopback](const WebRequest& request) -> std::optional<WebResponse> {
    if (on_loopback && !request.is_from_owner) return relay_refusal(403, "This relay is another user's.");
    const std::string origin = lower(request.header("origin"));
    if (origin.empty() || origin == "http://" + lower(request.header("host"))) return std::nullopt;
    return relay_refusal(403, "The relay does not talk to web pages.");
  };
  const auto open_socket = [this](const WebRequest& request, const std::shared_ptr<SocketLink>& link) {
    const auto on_message = [this, link, wants_receipts = request.query.contains("receipts")](std::string_view text) {
      const auto taken = take(text, link);
      if (wants_receipts) link->send(dump_json({{"receipt", taken ? "accepted" : taken.error().message}}));
      const std::scoped_lock lock(mutex_);
      if (!taken) dropped_(taken.error().message);
    };
    const auto on_close = [this, link] {
      const std::scoped_lock lock(mutex_);
      peers_.erase(link);
    };
    return SocketHandlers{on_message, on_close};
  };
  return {admit,
          [](const WebRequest&) { return relay_refusal(426, "This is a mesh relay; connect with a WebSocket."); },
          open_socket,
          {.body = max_envelope_bytes, .connections = 64}};
}

Result<std::vector<MeshEnvelope>> publish_envelope(const std::string& url, const MeshEnvelope& envelope,
                                                   std::string_view key, Duration listening, const Scope& scope) {
  const std::string wire = envelope.wire();
  if (wire.size() > max_envelope_bytes)
    return fail(Fault::bad_input, "the envelope is over the limit of {} MiB", max_envelope_bytes >> 20U);
  const auto socket = TRY(SocketClient::connect(url + (url.contains('?') ? "&receipts=1" : "?receipts=1"), scope));
  TRY(socket->send(wire));
  std::vector<MeshEnvelope> heard;
  const Stopwatch watch;
  for (Duration wait = std::max(listening, receipt_patience); watch.elapsed() < wait;) {
    const auto text = TRY(socket->receive(wait - watch.elapsed()));
    if (!text) break;
    if (auto other = MeshEnvelope::from_wire(*text)) {
      if (other->is_signed_with(key) && heard.size() < most_envelopes_heard) heard.push_back(*std::move(other));
      continue;
    }
    const std::string receipt = text_at(parse_json(*text, "").value_or(Json()), "receipt");
    if (receipt.empty()) continue;
    if (receipt != "accepted") return fail(Fault::bad_input, "the relay dropped the envelope: {}", receipt);
    wait = listening;
  }
  return heard;
}

}  // namespace korun::observe
