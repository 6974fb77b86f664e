#include "chat/project_knowledge.hpp"

#include "util/formats/yaml.hpp"

namespace korun::chat {
namespace {

constexpr std::string_view starter_table =
#include "chat/starter.yaml.inc"
    ;

constexpr std::size_t longest_note = 4000;
constexpr std::size_t largest_memory = std::size_t{64} << 10U;

std::string quoted_list(const Strings& items, std::string_view otherwise) {
  return items.empty() ? std::string(otherwise) : "`" + join(items, "`, `") + "`";
}

Strings main_folders(const knowledge::KnowledgeFiles& files) {
  const Strings made = {"node_modules", "vendor", "build", "dist", "target", "venv", "__pycache__"};
  Strings names = files.names_at(".");
  std::erase_if(
      names, [&](const auto& name) { return name.starts_with('.') || has(made, name) || !files.holds_folder(name); });
  names.resize(std::min<std::size_t>(names.size(), 40));
  return names;
}

}  // namespace

Result<std::shared_ptr<const knowledge::Knowledge>> open_knowledge(const project::Project& project) {
  config::KnowledgeSettings settings = TRY(config::read_knowledge_settings(project.settings));
  return knowledge::Knowledge::load(project.folder, std::move(settings), project.policy, project.secrets());
}

Result<Strings> lay_out_starter(const project::Project& project) {
  const auto knowledge = TRY(open_knowledge(project));
  const Json table = TRY(parse_yaml(starter_table, "starter.yaml"));
  const ConfinedFolder folder = TRY(ConfinedFolder::open(project.folder));
  Strings written;
  for (const char* kind : {"rules", "snippets", "commands", "docs", "skills", "agents"}) {
    if (!path_exists(project.folder / ".kodrun" / kind)) TRY(folder.make_folder(Path(".kodrun") / kind));
  }
  for (const auto& [name, pattern] : table.items()) {
    if (path_exists(project.folder / name)) continue;
    std::string text = replace_all(pattern.get<std::string>(), "{{name}}", project.folder.filename().native());
    text = replace_all(text, "{{checks}}", quoted_list(knowledge->language.checks, "the project's tests"));
    text = replace_all(text, "{{folders}}", quoted_list(main_folders(knowledge->files), "none yet"));
    TRY(project.write_own_file(name, printable(text), Durability::cached));
    written.push_back(name);
  }
  return written;
}

Result<> remember(const project::Project& project, const std::string& note) {
  if (trim(note).empty()) return fail(Fault::bad_input, "say what to remember");
  const auto earlier =
      TRY(ConfinedFolder::open(project.folder)).read(knowledge::memory_file, knowledge::largest_entry_file);
  if (!earlier && earlier.error().fault != Fault::missing) return std::unexpected(earlier.error());
  std::string text = earlier.value_or("");
  if (note.size() > longest_note || text.size() > largest_memory) {
    return fail(Fault::bad_input, "a note can have {} bytes, and {} {} KiB; shorten it, or write a rule", longest_note,
                knowledge::memory_file, largest_memory >> 10U);
  }
  const std::string line_end = text.contains("\r\n") ? "\r\n" : "\n";
  if (!text.empty() && !text.ends_with('\n')) text += line_end;
  // The file is meant to be committed.
  const std::string line = replace_all(project.secrets().mask(printable(trim(note))), "\n", line_end + "  ");
  return project.write_own_file(knowledge::memory_file, fmt::format("{}- {}{}", text, line, line_end));
}

Result<std::string> document_source(const project::Project& project, const Path& folder, const std::string& typed) {
  if (knowledge::is_page(typed)) return typed;
  const Path whole = (folder / typed / "").lexically_normal().parent_path();
  if (!is_inside(whole, project.folder))
    return fail(Fault::bad_input, "{} is outside the project; copy it into .kodrun/docs", printable(typed));
  return whole.lexically_relative(project.folder).string();
}

std::string list_passages(const std::vector<knowledge::Passage>& passages) {
  static const Pattern spaces(R"(\s+)");
  std::string text;
  for (const auto& each : passages) {
    text += fmt::format("{}:{}{}{}\n  {}\n", each.source, each.first_line, each.heading.empty() ? "" : "  ",
                        each.heading, shorten(trim(spaces.replace_all(each.text, " ")), 150));
  }
  return text;
}

std::string describe_index(const knowledge::IndexReport& report) {
  const auto& [documents, passages, imprinted] = report.counts;
  std::string text =
      fmt::format("{} of {}, searched by keywords", count_of(passages, "passage"), count_of(documents, "document"));
  if (report.meaning.empty()) return text;
  text += " and through " + printable(report.meaning);
  if (report.embedded > 0) text += fmt::format("; {} newly embedded", report.embedded);
  if (imprinted < passages) text += fmt::format("; {} not yet embedded", passages - imprinted);
  return text;
}

}  // namespace korun::chat
