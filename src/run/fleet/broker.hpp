#pragma once

#include "config/fleet_settings.hpp"
#include "util/core/scope.hpp"

namespace korun::fleet {

// How long JetStream keeps a job that nobody takes, and all else. A snapshot is sent afresh well within the difference.
constexpr std::chrono::days job_lifetime(4);
constexpr std::chrono::days data_lifetime(7);

// A connection to NATS that comes back by itself. Threads may share it. Subjects start after "korun.".
class Broker {
 public:
  struct Link;
  enum class Overwrite { yes, no };
  // Called on the library's thread, with the subject's last part. What it gives is the reply, if one is wanted.
  using Listener = std::function<std::string(std::string_view last_part, std::string_view bytes)>;

  // Fault::unavailable if no server takes the connection.
  static Result<std::unique_ptr<Broker>> connect(const config::FleetSettings& settings, const Scope& scope);
  explicit Broker(std::unique_ptr<Link> link);
  ~Broker();

  // Makes the two streams if they are missing, and gives them the replicas that the settings ask for.
  Result<> prepare_streams(const std::stop_token& stop) const;

  // Values that JetStream stores, each within one message.
  std::size_t largest_value() const;
  Result<> put(const std::string& name, std::string_view value, Overwrite overwrite, const std::stop_token& stop) const;
  Result<std::optional<std::string>> get(const std::string& name, const std::stop_token& stop) const;

  // Messages that are not stored, and are lost if nobody listens.
  void tell(const std::string& subject, std::string_view bytes) const;
  // Until the result is destroyed, which waits for a call that is under way.
  Result<std::shared_ptr<void>> listen(const std::string& subject, Listener listener) const;
  // The replies that come before a silence of that length.
  Result<Strings> ask_all(const std::string& subject, Duration silence) const;

  const Link& link() const { return *link_; }

 private:
  std::unique_ptr<Link> link_;
};

}  // namespace korun::fleet
