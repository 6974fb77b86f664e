#include "faces/cli/wizard_prompts.hpp"

#include "faces/cli/terminal.hpp"

namespace korun::cli {
namespace {

// By its number, its id or its label.
std::optional<std::size_t> option_meant(const wizard::WizardQuestion& question, std::string_view answer) {
  const auto& options = question.options;
  if (const auto number = parse_integer(answer); number && *number >= 1 && *number <= std::ssize(options))
    return *number - 1;
  for (std::size_t place = 0; place < options.size(); ++place) {
    if (has(Strings{lower(options[place].id), lower(options[place].label)}, lower(answer))) return place;
  }
  return std::nullopt;
}

std::string option_line(const wizard::WizardQuestion& question, std::size_t place) {
  return fmt::format("  {} {}\n", paint(Tone::accent, fmt::format("[{}]", place + 1)),
                     journal::one_line(question.options[place].label));
}

}  // namespace

Result<std::string> WizardPrompts::ask(const std::string& prompt) const {
  write_out(journal::one_line(prompt) + " ");
  const auto answer = read_line(stop);
  if (!answer || !can_ask()) write_out("\n");
  if (!answer) return fail(Fault::cancelled, "cancelled. `korun wizard --quick` asks no questions.");
  return std::string(without_bom(*answer));
}

Result<bool> WizardPrompts::agrees(const std::string& question) const {
  const std::string answer = TRY(ask(question + " [y/N]"));
  return has(Strings{"y", "yes", "t", "tak"}, lower(answer));
}

Result<std::optional<std::size_t>> WizardPrompts::choose_or_back(const wizard::WizardQuestion& question,
                                                                 bool can_go_back) const {
  const std::size_t count = question.options.size();
  write_out(fmt::format("\n{}\n", paint(Tone::strong, journal::one_line(question.prompt))));
  for (std::size_t place = 0; place < count; ++place) write_out(option_line(question, place));
  write_out(fmt::format("  {}\n", paint(Tone::dim, languages.say(can_go_back ? "back_hint" : "help_hint"))));
  for (;;) {
    const std::string answer = TRY(ask(">"));
    if (answer == "<" && can_go_back) return std::nullopt;
    const bool wants_help = answer.starts_with('?');
    const auto meant = option_meant(question, trim(std::string_view(answer).substr(wants_help ? 1 : 0)));
    if (meant && !wants_help) return meant;
    if (!meant && answer != "?")
      write_out(fmt::format("  {}\n", languages.say("not_an_option", std::to_string(count))));
    for (std::size_t place = 0; place < count; ++place) {
      if (meant != place && answer != "?") continue;
      const std::string& help = question.options[place].help;
      write_out(fmt::format("{}      {}\n", option_line(question, place),
                            help.empty() ? languages.say("no_help") : journal::one_line(help)));
    }
  }
}

Result<std::size_t> WizardPrompts::choose(const wizard::WizardQuestion& question) const {
  return TRY(choose_or_back(question, false)).value_or(0);
}

}  // namespace korun::cli
