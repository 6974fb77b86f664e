#pragma once

#include <span>

#include "util/core/scope.hpp"

namespace korun {

// A way of acting on the world, as koru's interface registry describes it.
struct ControlInterface {
  std::string_view surface;
  std::string_view id;
  std::string_view transport;
  std::string_view authority;
  std::string_view verification;
  bool repeatable;  // it does not depend on what a screen or a file held at the time
};

enum class Surface { shell_cli, api, filesystem, ide_chat, desktop_gui };

// In the order of Surface.
std::span<const ControlInterface> control_interfaces();

// The data of a control.command event. It is replayable only if `args` say all that doing it again takes.
Json control_command(Surface surface, std::string_view operation, const Json& args);
Json control_command(const Effect& effect);

// Empty if they do; else what is missing. It holds for old records too, whatever their flag says.
std::string gap_in_arguments(const Json& args);

}  // namespace korun
