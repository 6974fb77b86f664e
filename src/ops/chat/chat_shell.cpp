#include "agent/tools/background_jobs.hpp"
#include "ops/chat/chat.hpp"
#include "run/lanes/excerpts.hpp"

namespace korun::ops {

Result<> run_users_command(Chat& chat, const std::string& script, const Context& context) {
  constexpr std::size_t most_shown_bytes = std::size_t{1} << 20U;
  constexpr std::size_t most_told_bytes = 8000;
  if (script.empty()) return fail(Fault::bad_input, "put a shell command after the !, as in !git status");
  Command command{.argv = {variable("SHELL").empty() ? "sh" : variable("SHELL"), "-c", script},
                  .cwd = chat.project().folder,
                  .timeout = std::chrono::hours(24)};
  // Only whole lines are shown, since a piece may end inside a character, an escape sequence or a key.
  std::string unshown;
  std::size_t received = 0;
  const auto show = [&](std::size_t length) {
    if (length > 0) context.emit(events::ChatOutput{unshown.substr(0, length)});
    unshown.erase(0, length);
  };
  command.on_output = [&](std::string_view piece) {
    if (received > most_shown_bytes) return;
    received += piece.size();
    unshown += piece;
    show(unshown.rfind('\n') + 1);
  };
  context.progress("running " + shorten(first_line(script), 80));
  const auto exit = run_process(command, context);
  if (!unshown.empty()) unshown += '\n';
  show(unshown.size());
  if (received > most_shown_bytes)
    journal::emit_remark(context, journal::labelled(Tone::dim, "[output past 1 MiB is not shown]"));
  const Exit done = TRY(exit);
  const std::string ending = tools::ending_of(done, command.timeout);
  if (!done.succeeded() || received == 0)
    journal::emit_remark(context, journal::labelled(done.succeeded() ? Tone::dim : Tone::bad, ending));
  const std::string output = head_and_tail(printable(chat.project().secrets().mask(done.out)), most_told_bytes);
  chat.tell_model(fmt::format("Before this message, the user ran:\n{}",
                              lanes::fenced(fmt::format("$ {}\n{}{}", script, output, ending))));
  return {};
}

}  // namespace korun::ops
