// The chat's commands for the project's knowledge, and the project's own commands.

#include "agent/knowledge/custom_commands.hpp"
#include "chat/project_knowledge.hpp"
#include "chat/turn_remarks.hpp"
#include "ops/chat/chat.hpp"

namespace korun::ops {
namespace {

Result<> say_index(const knowledge::IndexReport& report, const Context& context) {
  for (const auto& problem : report.problems) context.notice(problem);
  return say_done(context, chat::describe_index(report) + ".");
}

Result<> take_up_changes(Chat& chat) {
  TRY(chat.session().reload_knowledge());
  chat.gather_commands();
  return {};
}

Result<> init_in_chat(Chat& chat, const std::string& /*arguments*/, const Context& context) {
  const Strings written = TRY(chat::lay_out_starter(chat.project()));
  TRY(take_up_changes(chat));
  chat.session().knowledge()->search->start(chat.project().context);
  return say_done(context, written.empty()
                               ? "The starter files are all there."
                               : fmt::format("Wrote {}. In edit mode, /describe fills them in.", join(written, ", ")));
}

Result<> remember_in_chat(Chat& chat, const std::string& note, const Context& context) {
  TRY(chat::remember(chat.project(), note));
  TRY(take_up_changes(chat));
  chat.session().knowledge()->search->start(chat.project().context);
  return say_done(context, fmt::format("Kept in {}.", knowledge::memory_file));
}

Result<> reindex_in_chat(Chat& chat, const std::string& /*arguments*/, const Context& context) {
  TRY(take_up_changes(chat));
  context.progress("indexing");
  TRY(say_index(TRY(chat.session().knowledge()->search->update(context)), context));
  return {};
}

Result<> add_document_in_chat(Chat& chat, const std::string& path, const Context& context) {
  if (path.empty()) return fail(Fault::bad_input, "name a file or a folder: /add_doc PATH");
  // Completion writes a path with an @, and quotes one that has a space.
  static const Pattern mention(R"re(^@?"?(.*?)"?$)re");
  const project::Project& project = chat.project();
  const std::string source = TRY(chat::document_source(project, project.folder, mention.replace_all(path, R"(\1)")));
  TRY(chat.session().knowledge()->search->store().add(source));
  return reindex_in_chat(chat, "", context);
}

Result<> search_in_chat(Chat& chat, const std::string& query, const Context& context) {
  knowledge::DocSearch& search = *chat.session().knowledge()->search;
  if (query.empty()) {
    TRY(say_index(TRY(search.status()), context));
    return {};
  }
  const auto passages = TRY(search.find({.text = chat.project().secrets().mask(query), .with_pages = true}, context));
  context.emit(events::ChatOutput{passages.empty() ? "Nothing was found.\n" : chat::list_passages(passages)});
  return {};
}

}  // namespace

std::vector<ChatCommand> knowledge_commands() {
  return {{"init", "", "Write AGENTS.md and starter files in .kodrun/", init_in_chat},
          {"remember", "TEXT", "Keep a note for this and later conversations", remember_in_chat},
          {"reindex", "", "Read the rules, commands and documents again", reindex_in_chat},
          {"add_doc", "PATH", "Make a file or folder searchable", add_document_in_chat},
          {"rag", "[QUERY]", "Search the documents, or show their index", search_in_chat}};
}

std::vector<ChatCommand> custom_commands(const knowledge::Knowledge& knowledge) {
  std::vector<ChatCommand> commands;
  for (const auto& command : knowledge.commands) {
    const auto run = [command](Chat& chat, const std::string& arguments, const Context& context) -> Result<> {
      TRY(chat.send(TRY(knowledge::expand_command(command, arguments)), context));
      return {};
    };
    commands.push_back({command.name, knowledge::usage_of(command).empty() ? "[TEXT]" : knowledge::usage_of(command),
                        command.description, run});
  }
  return commands;
}

}  // namespace korun::ops
