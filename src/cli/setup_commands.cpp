#include "app/setup.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/terminal.hpp"

namespace korun {

CommandSpec init_command() {
  const auto force = std::make_shared<bool>();
  const auto run = [force](const Invocation& invocation) -> Result<int> {
    const Initialised result = TRY(initialise_project(Console(invocation).caller(), *force));
    std::string text = fmt::format("{} Set up {}\n", paint(Tone::good, "✓"), one_line(result.folder.native()));
    for (const auto& name : result.written) text += fmt::format("  {}\n", name);
    for (const auto& notice : result.notices)
      text += fmt::format("{} {}\n", paint(Tone::caution, "note:"), one_line(notice));
    write_out(text + "Next: korun auto --until-idle\n");
    return 0;
  };
  return {"--init",
          "Set up this folder as a project",
          {{"--force", force.get(), "In a project that exists, add what is missing"}},
          run};
}

CommandSpec trust_command() {
  const auto run = [](const Invocation& invocation) -> Result<int> {
    const Strings changes = TRY(trust_project(Console(invocation).caller()));
    std::string text = fmt::format("{} You trust this project{}\n", paint(Tone::good, "✓"),
                                   changes.empty() ? "; no sensitive setting has changed." : ", with these settings:");
    for (const auto& change : changes) text += fmt::format("  {}\n", one_line(change));
    write_out(text);
    return 0;
  };
  return {"trust", "Trust this project's lanes, providers, policy and shell tickets as they are now", {}, run};
}

}  // namespace korun
