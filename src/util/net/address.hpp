#pragma once

#include <sys/socket.h>

namespace korun {

// False for this machine, local networks and all else that the internet does not route, however IPv6 wraps it.
bool is_public_address(const sockaddr* address);

}  // namespace korun
