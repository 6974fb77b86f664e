#include "util/server/peer_owner.hpp"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>
#include <sstream>

#include "util/os/files.hpp"

namespace korun {
namespace {

struct TcpEnd {
  std::uint8_t family = AF_UNSPEC;
  std::array<std::uint32_t, 4> address{};  // these two in network order
  std::uint16_t port = 0;
};

struct SocketOwner {
  std::uint32_t user = 0;
  std::uint64_t inode = 0;  // zero once the socket is closed, when the kernel names root as its user
};

// An IPv4 address that is mapped into IPv6 comes back as IPv4.
TcpEnd tcp_end(int socket, int (*ask)(int, sockaddr*, socklen_t*)) {
  sockaddr_in6 six{};
  socklen_t size = sizeof six;
  if (ask(socket, reinterpret_cast<sockaddr*>(&six), &size) != 0) return {};
  if (six.sin6_family == AF_INET) {
    sockaddr_in four{};
    std::memcpy(&four, &six, sizeof four);
    return {AF_INET, {four.sin_addr.s_addr}, four.sin_port};
  }
  TcpEnd end{AF_INET6, {}, six.sin6_port};
  std::memcpy(end.address.data(), &six.sin6_addr, sizeof six.sin6_addr);
  const bool is_mapped = end.address[0] == 0 && end.address[1] == 0 && end.address[2] == htonl(0xffff);
  return is_mapped ? TcpEnd{AF_INET, {end.address[3]}, end.port} : end;
}

// Empty if the kernel has no such socket, or no sock_diag.
std::optional<SocketOwner> owner_by_sock_diag(const TcpEnd& peer, const TcpEnd& own) {
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{};
  request.header = {.nlmsg_len = sizeof request, .nlmsg_type = SOCK_DIAG_BY_FAMILY, .nlmsg_flags = NLM_F_REQUEST};
  request.body = {.sdiag_family = peer.family, .sdiag_protocol = IPPROTO_TCP, .idiag_states = ~0U};
  inet_diag_sockid& id = request.body.id;
  id = {.idiag_sport = peer.port, .idiag_dport = own.port, .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}};
  std::memcpy(&id.idiag_src, peer.address.data(), sizeof peer.address);
  std::memcpy(&id.idiag_dst, own.address.data(), sizeof own.address);
  struct {
    nlmsghdr header;
    inet_diag_msg body;
  } reply{};
  const Fd link(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (send(link.get(), &request, sizeof request, 0) < 0 ||
      std::cmp_less(recv(link.get(), &reply, sizeof reply, MSG_DONTWAIT), sizeof reply) ||
      reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY)
    return std::nullopt;
  // For lack of that connection, the kernel answers with whatever listens on the peer's port.
  if (reply.body.idiag_state == TCP_LISTEN) return SocketOwner();
  return SocketOwner{reply.body.idiag_uid, reply.body.idiag_inode};
}

std::string as_in_socket_table(const TcpEnd& end, bool is_table_of_six) {
  const auto& words = end.address;
  const std::string address = end.family == AF_INET6 ? fmt::format("{:08X}", fmt::join(words, ""))
                              : is_table_of_six      ? fmt::format("{:024X}{:08X}", htonl(0xffff), words[0])
                                                     : fmt::format("{:08X}", words[0]);
  return fmt::format("{}:{:04X}", address, ntohs(end.port));
}

SocketOwner owner_by_socket_tables(const TcpEnd& peer, const TcpEnd& own) {
  for (const bool of_six : {false, true}) {
    const std::string ends = fmt::format(": {} {} ", as_in_socket_table(peer, of_six), as_in_socket_table(own, of_six));
    std::ifstream table(of_six ? "/proc/self/net/tcp6" : "/proc/self/net/tcp");
    for (std::string line; std::getline(table, line);) {
      if (!line.contains(ends)) continue;
      std::istringstream rest(line.substr(line.find(ends) + ends.size()));
      std::string skipped;
      SocketOwner owner;
      if (rest >> skipped >> skipped >> skipped >> skipped >> owner.user >> skipped >> owner.inode && owner.inode != 0)
        return owner;
    }
  }
  return {};
}

// Inside a user namespace, all the users that it does not map show as one.
bool stands_for_unmapped_users(std::uint32_t user) {
  constexpr std::uint32_t usual_overflow_user = 65534;
  std::uint32_t overflow_user = usual_overflow_user;
  std::ifstream("/proc/sys/kernel/overflowuid") >> overflow_user;
  return user == overflow_user && !read_file("/proc/self/uid_map").value_or("").contains(" 4294967295");
}

}  // namespace

bool is_own_users_connection(int socket) {
  static const bool can_be_told = !stands_for_unmapped_users(geteuid());
  const TcpEnd peer = tcp_end(socket, getpeername);
  const TcpEnd own = tcp_end(socket, getsockname);
  if (!can_be_told || peer.family == AF_UNSPEC || peer.family != own.family) return false;
  auto owner = owner_by_sock_diag(peer, own);
  // Reading the tables is slow, and a stranger on another machine must not cause it.
  if (!owner &&
      (peer.address == own.address || (peer.family == AF_INET && ntohl(peer.address[0]) >> 24U == IN_LOOPBACKNET)))
    owner = owner_by_socket_tables(peer, own);
  return owner && owner->inode != 0 && owner->user == geteuid();
}

}  // namespace korun
