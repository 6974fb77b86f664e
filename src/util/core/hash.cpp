#include "util/core/hash.hpp"

#include <openssl/sha.h>
#include <sys/random.h>

#include <charconv>

// The EVP functions that replace these load a provider first, which costs every command two milliseconds.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace korun {

Sha1 sha1(std::initializer_list<std::string_view> parts) {
  SHA_CTX state;
  SHA1_Init(&state);
  for (const auto part : parts) SHA1_Update(&state, part.data(), part.size());
  Sha1 digest;
  SHA1_Final(reinterpret_cast<unsigned char*>(digest.data()), &state);
  return digest;
}

std::string sha256_hex(std::string_view bytes) {
  SHA256_CTX state;
  SHA256_Init(&state);
  SHA256_Update(&state, bytes.data(), bytes.size());
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.data()), &state);
  return to_hex(digest);
}

#pragma GCC diagnostic pop

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : bytes) hex.append({digits[byte >> 4U], digits[byte & 15U]});
  return hex;
}

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (unsigned char byte = 0; hex.size() >= 2; hex.remove_prefix(2)) {
    if (std::from_chars(hex.begin(), hex.begin() + 2, byte, 16).ptr != hex.begin() + 2) break;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string random_hex(std::size_t bytes) {
  std::string random(bytes, '\0');
  if (getrandom(random.data(), bytes, 0) < 0) std::abort();
  return to_hex(random);
}

}  // namespace korun
