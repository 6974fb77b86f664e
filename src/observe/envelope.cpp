#include "observe/envelope.hpp"

#include <openssl/crypto.h>
#include <openssl/hmac.h>

#include "util/core/base64.hpp"
#include "util/core/hash.hpp"
#include "util/core/time.hpp"

namespace korun::observe {
namespace {

constexpr std::size_t shortest_mesh_key = 16;
constexpr std::size_t longest_header_value = 1024;

// Sorted, as the signature needs them.
constexpr std::array<std::pair<const char*, std::string MeshEnvelope::*>, 6> header_fields{{
    {"created_at", &MeshEnvelope::created_at},
    {"envelope_id", &MeshEnvelope::id},
    {"mime", &MeshEnvelope::mime},
    {"peer_from", &MeshEnvelope::from},
    {"peer_to", &MeshEnvelope::to},
    {"topic", &MeshEnvelope::topic},
}};

Json header_of(const MeshEnvelope& envelope) {
  Json header;
  for (const auto& [name, member] : header_fields) header[name] = envelope.*member;
  return header;
}

std::string signature_of(const MeshEnvelope& envelope, std::string_view key) {
  const std::string message = dump_json(header_of(envelope)) + envelope.payload;
  std::string digest(32, '\0');
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), reinterpret_cast<const unsigned char*>(message.data()),
       message.size(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return to_hex(digest);
}

}  // namespace

void MeshEnvelope::sign(std::string_view key) {
  if (id.empty()) id = fmt::format("{}:{}:{}", from, topic, sha256_hex(payload).substr(0, 16));
  if (created_at.empty()) created_at = replace_all(iso_time(now()), "Z", "+00:00");
  hmac = signature_of(*this, key);
}

bool MeshEnvelope::is_signed_with(std::string_view key) const {
  const std::string expected = signature_of(*this, key);
  return hmac.size() == expected.size() && CRYPTO_memcmp(hmac.data(), expected.data(), expected.size()) == 0;
}

std::string MeshEnvelope::wire() const {
  Json all = header_of(*this);
  all["hmac"] = hmac;
  all["payload_b64"] = to_base64(payload);
  return dump_json(with_sorted_keys(all));
}

Result<MeshEnvelope> MeshEnvelope::from_wire(std::string_view text) {
  // Anyone may send this, so it is bounded before it is parsed.
  constexpr std::ptrdiff_t most_commas = 2000;
  if (std::ranges::count(text, ',') > most_commas) return fail(Fault::bad_input, "the envelope has too many parts");
  const Json all = TRY(parse_json(text, "the envelope"));
  MeshEnvelope envelope{.hmac = text_at(all, "hmac")};
  for (const auto& [name, member] : header_fields) {
    envelope.*member = text_at(all, name);
    if (!field(all, name).is_string() || (envelope.*member).size() > longest_header_value)
      return fail(Fault::bad_input, "the envelope's {} must be text of at most {} bytes", name, longest_header_value);
  }
  auto payload = from_base64(text_at(all, "payload_b64"));
  if (!payload) return fail(Fault::bad_input, "the envelope's payload_b64 is not base64");
  envelope.payload = *std::move(payload);
  return envelope;
}

Result<std::string> read_mesh_key(const Path& file) {
  // Exactly what koru strips, as its own keys are random bytes.
  constexpr std::string_view space = " \t\n\r\v\f";
  auto key = read_file(file, 4096);
  if (!key) return fail(Fault::bad_input, "{}. `korun mesh init` makes a key.", key.error().message);
  key->erase(key->find_last_not_of(space) + 1);
  key->erase(0, key->find_first_not_of(space));
  if (key->size() >= shortest_mesh_key) return key;
  return fail(Fault::bad_input, "the key in {} is shorter than {} bytes. `korun mesh init --force` makes a new one.",
              file.string(), shortest_mesh_key);
}

}  // namespace korun::observe
