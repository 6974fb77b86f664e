#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

// koru's signed messages. They prove who holds the key; they hide nothing.
namespace korun::observe {

constexpr std::size_t max_envelope_bytes = std::size_t{8} << 20U;  // on the wire

struct MeshEnvelope {
  std::string id;
  std::string from;
  std::string to = "*";
  std::string topic;
  std::string mime;
  std::string payload;
  std::string created_at;
  std::string hmac;

  // Fills in the signature, and the id and the time if they are empty.
  void sign(std::string_view key);
  bool is_signed_with(std::string_view key) const;
  std::string wire() const;
  // It checks the form, not the signature.
  static Result<MeshEnvelope> from_wire(std::string_view text);

  bool operator==(const MeshEnvelope&) const = default;
};

// The file's bytes without the space around them; at least 16.
Result<std::string> read_mesh_key(const Path& file);

}  // namespace korun::observe
