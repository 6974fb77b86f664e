#pragma once

#include "util/os/files.hpp"

// Which IDE is meant, and which daemon serves it.
namespace korun::ide {

struct IdeRoute {
  std::string ide = "auto";
  bool headless = false;
};

// KORU_AUTOPILOT_IDE, else the flag's value, else KORU_AUTOPILOT_INSTANCE; and none of them on a headless machine.
Result<IdeRoute> route_to_ide(const std::string& flag);

// `name` among the user's runtime files.
Path runtime_file(const std::string& name);
// An empty instance has the socket that serves all IDEs.
Path socket_of_instance(std::string_view instance);
// `flag`, else KORU_AUTOPILOT_SOCKET, else that of KORU_AUTOPILOT_INSTANCE. With none of them: the socket of `ide`, or
// the shared one for "auto".
Path named_socket(const std::string& flag, const std::string& ide);
// The same but, if nobody named one and no daemon is there, another daemon that serves `ide`, provided it is the only.
Path socket_to_call(const std::string& flag, const std::string& ide);

}  // namespace korun::ide
