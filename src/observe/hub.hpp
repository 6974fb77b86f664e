#pragma once

#include <mutex>
#include <set>

#include "observe/envelope.hpp"
#include "util/server/web_server.hpp"

namespace korun::observe {

// The relay: passes each well-signed envelope on to the other peers. koru's protocol has no handshake, so a connection
// becomes a peer by sending an envelope that is signed, recent and not a copy. Until then it is sent nothing.
class MeshHub {
 public:
  // Both are called one at a time: with each envelope that is accepted, and with why one was dropped.
  MeshHub(std::string key, std::function<void(const MeshEnvelope&)> accepted,
          std::function<void(const std::string&)> dropped);

  // The hub must outlive it.
  // On loopback, only the programs of the relay's own user may connect.
  WebSite site(bool on_loopback);

 private:
  Result<> take(std::string_view text, const std::shared_ptr<SocketLink>& sender);
  bool proves_key(const MeshEnvelope& envelope);

  std::string key_;
  std::function<void(const MeshEnvelope&)> accepted_;
  std::function<void(const std::string&)> dropped_;
  std::mutex mutex_;                                          // guards all below
  std::map<std::shared_ptr<SocketLink>, std::string> peers_;  // with the name that each last signed as
  std::set<std::pair<std::string, std::string>> recent_;      // the time and signature of each envelope
};

// Sends a signed envelope, and gives those that arrive within `listening`. korun's relay says at once whether it took
// it; koru's says nothing, and is given two seconds.
Result<std::vector<MeshEnvelope>> publish_envelope(const std::string& url, const MeshEnvelope& envelope,
                                                   std::string_view key, Duration listening, const Scope& scope);

}  // namespace korun::observe
