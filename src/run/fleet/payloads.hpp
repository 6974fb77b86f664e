#pragma once

#include "run/fleet/broker.hpp"

// Values of any size, stored in pieces. The piece that names the others is stored last, so nobody sees a part.
namespace korun::fleet {

constexpr std::size_t largest_payload = std::size_t{2} << 30U;

struct Payload {
  Json label;  // carries the version of the fleet's formats
  std::string bytes;
};

// Without `overwrite`, the first parcel of a name stays, and a later one is dropped in silence.
Result<> put_payload(const Broker& broker, const std::string& name, const Payload& payload, Broker::Overwrite overwrite,
                     const std::stop_token& stop);
// Fault::bad_input if it is damaged, or of a later version.
Result<std::optional<Payload>> get_payload(const Broker& broker, const std::string& name, const std::stop_token& stop);

}  // namespace korun::fleet
