#include "run/fleet/payloads.hpp"

#include "util/core/hash.hpp"

namespace korun::fleet {
namespace {

constexpr int fleet_version = 1;

// Splits a line of JSON off the front.
Json take_json_line(std::string& bytes) {
  const std::size_t end = std::min(bytes.find('\n'), bytes.size());
  Json line = parse_json(std::string_view(bytes).substr(0, end), "").value_or(Json());
  bytes.erase(0, end + 1);
  return line;
}

}  // namespace

Result<> put_payload(const Broker& broker, const std::string& name, const Payload& payload, Broker::Overwrite overwrite,
                     const std::stop_token& stop) {
  const std::string whole = dump_json(payload.label) + "\n" + payload.bytes;
  if (whole.size() > largest_payload) return fail(Fault::bad_input, "a fleet carries at most 2 GiB at once");
  const std::size_t size = broker.largest_value();
  const std::string series = random_hex(6);
  std::size_t pieces = 1;
  for (; pieces * size < whole.size(); ++pieces) {
    TRY(broker.put(fmt::format("{}.{}.{}", name, series, pieces), std::string_view(whole).substr(pieces * size, size),
                   Broker::Overwrite::yes, stop));
  }
  const Json head = {{"version", fleet_version}, {"series", series}, {"pieces", pieces}};
  return broker.put(name, dump_json(head) + "\n" + whole.substr(0, size), overwrite, stop);
}

Result<std::optional<Payload>> get_payload(const Broker& broker, const std::string& name, const std::stop_token& stop) {
  auto bytes = TRY(broker.get(name, stop));
  if (!bytes) return std::nullopt;
  const Json head = take_json_line(*bytes);
  if (field(head, "version") != fleet_version)
    return fail(Fault::bad_input, "{} was not written by this version of korun; run one version on every machine",
                name);
  const std::string series = to_hex(from_hex(text_at(head, "series")));
  for (std::size_t each = 1; static_cast<double>(each) < number_at(head, "pieces"); ++each) {
    const auto piece = TRY(broker.get(fmt::format("{}.{}.{}", name, series, each), stop));
    if (!piece || bytes->size() > largest_payload) return fail(Fault::bad_input, "a piece of {} is missing", name);
    *bytes += *piece;
  }
  Json label = take_json_line(*bytes);
  return Payload{std::move(label), *std::move(bytes)};
}

}  // namespace korun::fleet
