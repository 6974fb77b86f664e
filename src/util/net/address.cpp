#include "util/net/address.hpp"

#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace korun {
namespace {

bool is_public_ipv4(std::uint32_t address) {
  // The first address of each range, and the length of its prefix.
  constexpr auto reserved = std::to_array<std::pair<std::uint32_t, unsigned>>({
      {0x00000000, 8},   // this network
      {0x0A000000, 8},   // private
      {0x64400000, 10},  // carriers and overlay networks
      {0x7F000000, 8},   // loopback
      {0xA9FE0000, 16},  // link-local
      {0xAC100000, 12},  // private
      {0xC0000000, 24},  // protocol assignments
      {0xC0A80000, 16},  // private
      {0xC6120000, 15},  // benchmarks
      {0xE0000000, 3},   // multicast and beyond
  });
  return std::ranges::none_of(reserved,
                              [&](auto range) { return (address ^ range.first) >> (32 - range.second) == 0; });
}

}  // namespace

bool is_public_address(const sockaddr* address) {
  if (address->sa_family == AF_INET)
    return is_public_ipv4(ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr));
  if (address->sa_family != AF_INET6) return false;
  const in6_addr& bytes = reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
  const auto word = [&](int index) { return ntohl(bytes.s6_addr32[index]); };
  const bool nat64 = word(0) == 0x0064FF9B && word(1) == 0 && word(2) == 0;
  if (IN6_IS_ADDR_V4MAPPED(&bytes) || nat64) return is_public_ipv4(word(3));
  const bool six_to_four = word(0) >> 16U == 0x2002;
  if (six_to_four) return is_public_ipv4((word(0) << 16U) | (word(1) >> 16U));
  return word(0) >> 29U == 1;  // 2000::/3
}

}  // namespace korun
