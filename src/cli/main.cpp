#include "base/signals.hpp"
#include "cli/commands.hpp"
#include "cli/parser.hpp"

int main(int argc, char** argv) {
  using namespace korun;
  const std::stop_token stop = stop_on_signals();
  const std::vector<CommandSpec> commands = {ticket_command()};
  const auto code = dispatch(commands, Strings(argv + 1, argv + argc), KORUN_VERSION, stop);
  if (code) return *code;
  fflush(stdout);
  fmt::print(stderr, "korun: {}\n", printable(code.error().message));
  if (code.error().fault == Fault::cancelled) return 130;
  return code.error().fault == Fault::bad_input ? 2 : 1;
}
