#include "util/net/listening_ports.hpp"

#include "util/core/pattern.hpp"
#include "util/os/files.hpp"

namespace korun {

std::set<int> listening_ports() {
  static const Pattern listening(R"((?m)^ *\d+: \w+:([0-9A-F]{4}) \S+ 0A )");
  const std::string sockets = read_file("/proc/net/tcp").value_or("") + read_file("/proc/net/tcp6").value_or("");
  std::set<int> ports;
  for (const auto& found : listening.find_all(sockets)) ports.insert(std::stoi(std::string(found[1]), nullptr, 16));
  return ports;
}

}  // namespace korun
