#include "agent/llm/catalogue.hpp"
#include "agent/llm/discovery.hpp"
#include "agent/tools/edit.hpp"
#include "chat/turn_remarks.hpp"
#include "config/agent_settings.hpp"
#include "config/state_folder.hpp"
#include "ops/chat/chat.hpp"
#include "run/lanes/excerpts.hpp"
#include "util/core/words.hpp"
#include "workspace/commit.hpp"

namespace korun::ops {
namespace {

Result<> mention_that(const Context& context, std::string_view text) {
  journal::emit_remark(context, journal::labelled(Tone::dim, text));
  return {};
}

// So that Markdown shows it as it is, even in a table.
std::string as_markdown_text(std::string_view text) {
  static const Pattern special(R"([\\`*_<\[|~&])");
  return special.replace_all(journal::one_line(text), R"(\\\0)");
}

ChatCommand mode_command(config::Mode mode, std::string help) {
  const auto run = [mode](Chat& chat, const std::string& prompt, const Context& context) -> Result<> {
    chat.set_mode(mode);
    if (prompt.empty()) return say_done(context, fmt::format("In {} mode.", config::name_of(mode)));
    TRY(chat.send(prompt, context));
    return {};
  };
  return {std::string(config::name_of(mode)), "[PROMPT]", std::move(help), run};
}

Result<> show_chat_help(Chat& chat, const std::string&, const Context&) {
  std::string text = "| Command | What it does |\n|---|---|\n";
  const auto add_row = [&](const std::string& typed, const std::string& meaning) {
    text +=
        fmt::format("| `{}` | {} |\n", replace_all(journal::one_line(typed), "|", "\\|"), as_markdown_text(meaning));
  };
  for (const auto& command : chat.commands()) add_row("/" + command.name + " " + command.usage, command.help);
  if (!has(chat.setup().lacks, "!")) add_row("!COMMAND", "Run it in your shell; the model sees the output");
  add_row("@FILE", "Attach a file to the prompt");
  if (!chat.setup().keys.empty()) text += "\n| Key | What it does |\n|---|---|\n";
  for (const auto& [key, meaning] : chat.setup().keys) add_row(key, meaning);
  chat.say(text);
  return {};
}

Result<std::string> diff_of_untracked(Chat& chat, const workspace::Repository& repository, const Context& context) {
  const workspace::GitCall listing{{"ls-files", "--others", "--exclude-standard", "-z"}};
  const std::string names = TRY(workspace::run_git(repository.project, listing, context)).out;
  std::string diff;
  for (const auto name : split(names, '\0')) {
    if (workspace::is_own_file(repository, repository.prefix + std::string(name))) continue;
    const auto text = chat.files().read(std::string(name));
    if (text && text->size() <= std::size_t{256} << 10U && diff.size() <= std::size_t{4} << 20U) {
      diff += tools::diff_of_edit(name, "", *text);
    } else {
      diff += fmt::format("diff --git a/{0} b/{0}\nnew file, not shown\n", journal::one_line(name));
    }
  }
  return diff;
}

Result<> show_uncommitted(Chat& chat, const std::string& arguments, const Context& context) {
  const workspace::Repository repository = TRY(workspace::find_repository(chat.project().folder));
  workspace::GitCall call{{"-c", "core.quotepath=false", "diff", "--no-color", "--no-ext-diff", "--no-textconv",
                           "--relative", "--src-prefix=a/", "--dst-prefix=b/"}};
  append(call.arguments, TRY(split_words(arguments)));
  if (arguments.empty()) {
    std::string base = TRY(workspace::resolve_commit(repository, "HEAD", context));
    if (base.empty())
      base = TRY(workspace::ask_git(repository.project, {{"hash-object", "-t", "tree", "--stdin"}}, context));
    call.arguments.push_back(base);
  }
  std::string diff = TRY(workspace::run_git(repository.project, call, context)).out;
  if (arguments.empty()) diff += TRY(diff_of_untracked(chat, repository, context));
  if (diff.empty()) return mention_that(context, arguments.empty() ? "Nothing is uncommitted." : "Nothing differs.");
  context.emit(events::ChatDiff{head_and_tail(diff, std::size_t{4} << 20U)});
  return {};
}

Result<> compact_chat(Chat& chat, const std::string&, const Context& context) {
  if (!TRY(chat.session().saved()).events.empty() && TRY(chat.session().compact(chat.status().mode, context)))
    return {};
  return mention_that(context, "The conversation is too short to be made shorter.");
}

Result<> clear_chat(Chat& chat, const std::string&, const Context& context) {
  TRY(chat.switch_conversation(chat::new_conversation_name()));
  return say_done(context, "This is a new conversation. /resume goes back to the last one.");
}

Result<> resume_chat(Chat& chat, const std::string& name, const Context& context) {
  Strings saved = chat::saved_conversations(config::state_folder_of(chat.project().folder));
  if (name.empty()) std::erase(saved, chat.session().conversation_name());
  if (name.empty() && saved.empty()) return fail(Fault::missing, "this project has no other saved conversation");
  if (!name.empty() && !has(saved, name))
    return fail(Fault::missing, "there is no conversation '{}'; /sessions lists them", name);
  TRY(chat.switch_conversation(name.empty() ? saved.front() : name));
  return say_done(context, fmt::format("Resumed {}.", chat.session().conversation_name()));
}

std::string age_in_words(Time time) {
  const auto minutes = std::chrono::duration_cast<std::chrono::minutes>(now() - time).count();
  if (minutes < 1) return "just now";
  if (minutes < 60) return fmt::format("{} min ago", minutes);
  return (minutes < 1440 ? count_of(minutes / 60, "hour") : count_of(minutes / 1440, "day")) + " ago";
}

Result<> pick_conversation(Chat& chat, const std::string&, const Context& context) {
  Strings names;
  UserQuestion question{.text = "Which conversation?"};
  for (const auto& [name, title, changed] : TRY(chat::recent_conversations(chat.project().folder))) {
    const std::string age = name == chat.session().conversation_name() ? "this one" : age_in_words(changed);
    question.choices.push_back(fmt::format("{:<15}  {:<12}  {}", name, age, title));
    names.push_back(name);
  }
  if (names.empty()) return mention_that(context, "This project has no saved conversation.");
  const auto answer = chat.ask(question);
  return answer ? resume_chat(chat, names.at(*answer->choice), context) : Result<>();
}

// Empty if the user picks none.
std::string pick_model(Chat& chat, const Context& context) {
  UserQuestion question{.text = "Which model?", .free_text = "Name another"};
  Strings names;
  const auto offer = [&](const std::string& name, const std::string& model, const std::string& note) {
    if (has(names, name) || lower(model).contains("embed")) return;
    names.push_back(name);
    question.choices.push_back(model + note + (model == chat.status().model ? "  (in use)" : ""));
  };
  Strings of_profiles;
  for (const auto& [name, profile] : chat.project().settings.profiles) {
    offer(name, profile.model.empty() ? "any model" : profile.model, "  profile " + name);
    of_profiles.push_back(profile.model);
  }
  context.progress("asking the server for its models");
  const auto server = llm::provider_for_task(chat.session().provider_for(chat.status().mode), context);
  const auto offered = server ? llm::offered_models({*server, context}) : std::unexpected(server.error());
  if (!offered && !context.stop.stop_requested()) context.notice(offered.error().message);
  for (const auto& model : offered.value_or(std::vector<llm::OfferedModel>())) {
    if (!has(of_profiles, model.name)) offer(model.name, model.name, model.hosted ? "  hosted" : "");
  }
  const auto answer = names.empty() && !server ? std::nullopt : chat.ask(question);
  if (!answer) return "";
  return answer->choice ? names.at(*answer->choice) : answer->text;
}

Result<> choose_model(Chat& chat, const std::string& given, const Context& context) {
  const std::string name = given.empty() ? pick_model(chat, context) : given;
  if (name.empty()) return {};
  context.progress("looking for " + name);
  const auto& profiles = chat.project().settings.profiles;
  config::ProviderSettings provider;
  if (profiles.contains(name)) {
    provider = profiles.at(name);
  } else {
    const auto named = chat.session().provider_for(chat.status().mode);
    const config::ProviderSettings server = named ? *named : TRY(llm::provider_for_task(named, context));
    // Of the present profile, only what belongs to the server holds for another model.
    provider = {server.type, server.base_url, name, server.api_key, server.timeout, server.context_size};
    for (const auto& [profile, each] : profiles) {
      if (each.model == name && each.base_url == server.base_url) provider = each;
    }
  }
  provider = TRY(llm::resolve_provider(provider, context));
  chat.session().choose_provider(provider);
  return say_done(context, fmt::format("{} answers from now on.", provider.model));
}

Result<> turn_change_in_chat(land::Direction direction, Chat& chat, const std::string&, const Context& context) {
  const auto [title, files] = TRY(chat::undo_or_redo_agent(chat.caller(context), direction));
  chat.tell_model(fmt::format("Before this message, the user {} your change to {}.",
                              direction == land::Direction::undo ? "undid" : "restored",
                              shorten(join(files, ", "), 500)));
  return say_done(context, chat::describe_undo_or_redo(direction, title, files, "/"));
}

std::string ticket_as_markdown(const tickets::Ticket& ticket) {
  std::string text =
      fmt::format("## {} {}\n\n{}, {} priority", as_markdown_text(ticket.id), as_markdown_text(ticket.name),
                  tickets::name_of(ticket.status), as_markdown_text(ticket.priority));
  if (!ticket.labels.empty()) text += "; labels: " + as_markdown_text(join(ticket.labels, ", "));
  if (!ticket.blocked_by.empty()) text += "; after " + as_markdown_text(join(ticket.blocked_by, ", "));
  text += "\n\n";
  for (const auto& criterion : ticket.acceptance_criteria) text += "- " + as_markdown_text(criterion) + "\n";
  if (!ticket.execution.last_error.empty()) text += "\n" + lanes::fenced(ticket.execution.last_error);
  return text + "\n" + ticket.description;
}

Result<> show_chat_tickets(Chat& chat, const std::string& id, const Context& context) {
  constexpr std::size_t most_listed = 50;
  const tickets::Store& store = chat.project().store;
  if (!store.initialised()) return mention_that(context, "This project has no tickets. `korun --init` sets them up.");
  if (!id.empty()) {
    chat.say(ticket_as_markdown(TRY(store.get(id))));
    return {};
  }
  auto tickets = TRY(store.list({}));
  std::erase_if(tickets, [](const tickets::Ticket& ticket) { return tickets::is_finished(ticket.status); });
  if (tickets.empty()) return mention_that(context, "Every ticket is finished. `korun task TEXT` adds one.");
  std::string text = "| Ticket | Status | Priority | Name |\n|---|---|---|---|\n";
  for (const auto& ticket : std::span(tickets).first(std::min(tickets.size(), most_listed))) {
    text += fmt::format("| {} | {} | {} | {} |\n", as_markdown_text(ticket.id), tickets::name_of(ticket.status),
                        as_markdown_text(ticket.priority), as_markdown_text(shorten(ticket.name, 200)));
  }
  if (tickets.size() > most_listed)
    text += fmt::format("\n`korun ticket list` has {} more.", tickets.size() - most_listed);
  chat.say(text);
  return {};
}

Result<> end_chat(Chat& chat, const std::string&, const Context&) {
  chat.end();
  return {};
}

}  // namespace

Result<> say_done(const Context& context, std::string_view text) {
  journal::emit_remark(context, journal::labelled(Tone::good, "✓", journal::one_line(text)));
  return {};
}

std::vector<ChatCommand> chat_commands() {
  return {
      mode_command(config::Mode::plan, "Plan mode: read and propose, change nothing"),
      mode_command(config::Mode::edit, "Edit mode: change files, and judge the change"),
      mode_command(config::Mode::chat, "Chat mode: read and answer, change nothing"),
      {"diff", "[ARGUMENTS]", "Show what is uncommitted, or git diff of those", show_uncommitted},
      {"undo", "", "Take back the agent's last change", std::bind_front(turn_change_in_chat, land::Direction::undo)},
      {"redo", "", "Put back what was undone", std::bind_front(turn_change_in_chat, land::Direction::redo)},
      {"compact", "", "Shorten the conversation to free context", compact_chat},
      {"clear", "", "Start a new conversation", clear_chat},
      {"resume", "[NAME]", "Go back to the latest conversation, or that one", resume_chat},
      {"sessions", "", "Pick a saved conversation", pick_conversation},
      {"model", "[NAME]", "Pick a model or profile", choose_model},
      {"tickets", "[ID]", "List the unfinished tickets, or show one", show_chat_tickets},
      {"help", "", "List the commands and keys", show_chat_help},
      {"exit", "", "Leave; the conversation is saved", end_chat}};
}

}  // namespace korun::ops
