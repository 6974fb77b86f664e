#include "run/lanes/command.hpp"

#include <sysexits.h>

#include "run/lanes/slot_tools.hpp"
#include "util/secrets/masked_stream.hpp"

namespace korun::lanes {
namespace {

// The lane wrote it, so it may be a link, a pipe or enormous.
std::string read_left_file(const Path& path) {
  const auto content = workspace::read_content(path).value_or(std::nullopt);
  return content && content->mode != FileMode::link ? shorten(trim(content->bytes), 4000) : "";
}

// The files that the command line names stay visible, although the folders around them are hidden.
config::Access with_named_files(const config::LaneSettings& settings) {
  config::Access access = settings.access;
  for (const auto& word : settings.command) {
    std::error_code absent;
    if (word.starts_with('/') && std::filesystem::is_regular_file(word, absent)) access.read.push_back(word);
  }
  if (const auto program = find_program(settings.command.front(), variable("PATH"))) access.read.push_back(*program);
  return access;
}

// Tells of a command's output as it comes. Of a flood, it tells about 16 KiB each tenth of a second.
class OutputTeller {
 public:
  OutputTeller(const Secrets& secrets, const Context& context)
      : context_(context), stream_(secrets, std::bind_front(&OutputTeller::tell, this)) {}
  OutputTeller(const OutputTeller&) = delete;

  void take(std::string_view piece) {
    if (round_.elapsed() >= Duration(100)) std::tie(round_, told_) = std::pair(Stopwatch(), 0);
    told_ < share ? stream_.add(piece) : stream_.skip(piece);
  }

 private:
  static constexpr std::size_t share = std::size_t{16} << 10U;

  void tell(const std::string& whole) {
    const std::string text = head_and_tail(whole, share);
    context_.emit(events::AgentLog{text});
    const auto lines = split_lines(trim(text));
    if (told_ == 0 && !lines.empty()) context_.progress(shorten(lines.back(), 200));
    told_ += text.size() + 256;
  }

  const Context& context_;
  MaskedStream stream_;
  Stopwatch round_;
  std::size_t told_ = 0;
};

Result<LaneEnd> run_command_lane(const config::LaneSettings& settings, const config::ToolSettings& tools,
                                 const Assignment& assignment, const Context& context) {
  const Path exchange = assignment.slot.exchange();
  workspace::SlotCommand command = TRY(lane_command(settings, assignment, context));
  const workspace::Slot& slot = assignment.slot;
  const config::PathRules rules(assignment.policy, tools);
  // What it may not write needs no mount, as such a change is refused.
  std::ranges::copy_if(guard_mounts(slot.stage(), paths_in(slot.tree()), rules), std::back_inserter(command.mounts),
                       [](const workspace::Mount& mount) { return mount.kind == workspace::Mount::Kind::hidden; });
  Secrets secrets = assignment.secrets;
  for (const auto& name : settings.access.env) secrets.add(variable(name));
  OutputTeller teller(secrets, context);
  command.on_output = std::bind_front(&OutputTeller::take, &teller);
  const auto exit = slot.run(command, context);
  const Json usage = parse_json(read_left_file(exchange / "usage.json"), "").value_or(Json());
  assignment.on_spend(
      {.tokens = to_count(number_at(usage, "tokens")), .cost = std::max(number_at(usage, "cost"), 0.0)});
  if (!exit && exit.error().fault == Fault::missing) return fail(Fault::bad_input, "{}", exit.error().message);
  if (!exit) return std::unexpected(exit.error());
  LaneEnd end{secrets.mask(exit->out), secrets.mask(question_of_lane(assignment))};
  const auto lines = split_lines(trim(end.output));
  const std::string last_words = lines.empty() ? "" : shorten(lines.back(), 300);
  if (exit->code == EX_TEMPFAIL) return fail(Fault::unavailable, "it asks to be tried later. {}", last_words);
  if (exit->code == 126 || exit->code == 127 || (exit->code == 1 && end.output.starts_with("bwrap: "))) {
    return fail(Fault::bad_input,
                "its command cannot start ({}). If it needs files from a home or temporary folder, list them under "
                "lanes.{}.read.",
                last_words, settings.name);
  }
  if (exit->code != 0)
    end.failure = fmt::format("exited with {}{}{}", exit->code, last_words.empty() ? "" : ": ", last_words);
  if (exit->timed_out) end.failure = "was stopped after " + format_duration(settings.timeout);
  if (exit->timed_out) end.output += fmt::format("\n(stopped after {})", format_duration(settings.timeout));
  if (exit->code != 0 && !exit->timed_out) end.output += fmt::format("\n(exit code {})", exit->code);
  return end;
}

}  // namespace

std::string lane_prompt(const Assignment& assignment) {
  return assignment.prompt +
         "\nIf you cannot do this, or need an answer first, write why to the file named by $KORUN_QUESTION_FILE and "
         "stop.\n";
}

Result<workspace::SlotCommand> lane_command(const config::LaneSettings& settings, const Assignment& assignment,
                                            const Context& context) {
  TRY(write_file(assignment.slot.exchange() / "prompt.md", lane_prompt(assignment), Durability::cached));
  workspace::SlotCommand command{.argv = settings.command,
                                 .environment = assignment.command_env.environment,
                                 .access = with_named_files(settings),
                                 .timeout = settings.timeout,
                                 .mounts = assignment.command_env.mounts};
  command.environment.insert({{"KORUN_TICKET", context.ticket},
                              {"KORUN_PROMPT_FILE", "{exchange}/prompt.md"},
                              {"KORUN_QUESTION_FILE", "{exchange}/question"},
                              {"KORUN_USAGE_FILE", "{exchange}/usage.json"}});
  return command;
}

std::string question_of_lane(const Assignment& assignment) {
  return read_left_file(assignment.slot.exchange() / "question");
}

Lane command_lane(const config::LaneSettings& settings, const config::ToolSettings& tools) {
  return {.name = settings.name, .work = std::bind_front(run_command_lane, settings, tools)};
}

}  // namespace korun::lanes
