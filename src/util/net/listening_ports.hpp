#pragma once

#include <set>

namespace korun {

// The TCP ports on which a server of this machine listens. It asks the kernel, and connects to none.
std::set<int> listening_ports();

}  // namespace korun
