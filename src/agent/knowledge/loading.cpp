// Finds and reads the files that make up a Knowledge.

#include "agent/knowledge/knowledge.hpp"
#include "agent/knowledge/references.hpp"
#include "config/places.hpp"
#include "util/os/environment.hpp"

namespace korun::knowledge {
namespace {

constexpr std::size_t most_entry_files = 500;  // in each folder

constexpr std::string_view general_agent =
#include "agent/knowledge/agents/general.md.inc"
    ;
constexpr std::string_view exploring_agent =
#include "agent/knowledge/agents/explore.md.inc"
    ;

// A folder that may hold commands, skills and agents.
struct KnowledgeHome {
  const KnowledgeFiles& files;
  std::string folder;
};

template <class Kind>
using EntryReader = Result<Kind> (*)(const Document&, Strings&);

Strings markdown_in(const KnowledgeFiles& files, const std::string& folder, Strings& problems) {
  auto paths = files.find(folder, most_entry_files);
  if (!paths) problems.push_back(paths.error().message + "; it is left out");
  if (!paths) return {};
  std::erase_if(*paths, [](const auto& path) { return !lower(path).ends_with(".md"); });
  return *paths;
}

Strings skill_files_in(const KnowledgeFiles& files, const std::string& folder) {
  Strings paths;
  for (const auto& name : files.has_path(folder) ? files.names_at(folder) : Strings()) {
    const std::string path = fmt::format("{}/{}/SKILL.md", folder, name);
    if (paths.size() < most_entry_files && files.has_path(path)) paths.push_back(path);
  }
  return paths;
}

template <class Kind>
std::vector<Kind> read_entries(const KnowledgeFiles& files, const Strings& paths, EntryReader<Kind> read,
                               Strings& problems) {
  std::vector<Kind> entries;
  for (const auto& path : paths) {
    const auto file = files.read(path);
    auto entry = file ? read(*file, problems) : std::unexpected(file.error());
    if (!entry) problems.push_back(entry.error().message + " (the file is left out)");
    if (!entry) continue;
    // Files of one name in two subfolders are both of use.
    if (entry_named(entries, entry->name) != nullptr)
      entry->name = fmt::format("{}:{}", Path(path).parent_path().filename().string(), entry->name);
    entries.push_back(*std::move(entry));
  }
  return entries;
}

template <class Kind>
void add_unless_named(std::vector<Kind>& entries, const std::vector<Kind>& more) {
  for (const auto& each : more) {
    if (entry_named(entries, each.name) == nullptr) entries.push_back(each);
  }
}

void load_rules(Knowledge& knowledge) {
  const KnowledgeFiles& files = knowledge.files;
  Strings& problems = knowledge.problems;
  Strings instructions = {"AGENTS.md", std::string(memory_file)};
  std::erase_if(instructions, [&](const auto& path) { return !files.has_path(path); });
  append(instructions, markdown_in(files, ".koder/memory", problems));
  const EntryReader<ProjectRule> as_it_is = [](const Document& file, Strings&) -> Result<ProjectRule> {
    return instructions_in(file);
  };
  knowledge.rules = read_entries(files, instructions, as_it_is, problems);
  append(knowledge.rules, read_entries(files, markdown_in(files, ".kodrun/rules", problems), read_rule, problems));
  std::ranges::stable_sort(knowledge.rules, {}, &ProjectRule::priority);
  for (auto& rule : knowledge.rules) resolve_references(rule, files, problems);
}

void load_snippets(Knowledge& knowledge) {
  const KnowledgeFiles& files = knowledge.files;
  Strings& problems = knowledge.problems;
  const auto all = read_entries(files, markdown_in(files, ".kodrun/snippets", problems), read_snippet, problems);
  std::set<std::string> stack;
  for (const auto& snippet : all) {
    if (stack.empty() && !snippet.needs.empty()) stack = detect_stack(files, knowledge.language.name);
    const bool fits = std::ranges::all_of(snippet.needs, [&](const auto& each) { return stack.contains(each); });
    (fits ? knowledge.snippets : knowledge.unfit_snippets).push_back(snippet);
  }
}

void load_home(const KnowledgeHome& home, Knowledge& knowledge) {
  const auto& [files, folder] = home;
  if (!files.has_path(folder)) return;
  Strings& problems = knowledge.problems;
  const Strings commands = markdown_in(files, folder + "/commands", problems);
  const Strings agents = markdown_in(files, folder + "/agents", problems);
  const Strings skills = skill_files_in(files, folder + "/skills");
  add_unless_named(knowledge.commands, read_entries(files, commands, read_custom_command, problems));
  add_unless_named(knowledge.agents, read_entries(files, agents, read_sub_agent, problems));
  add_unless_named(knowledge.skills, read_entries(files, skills, read_skill, problems));
}

const std::vector<SubAgent>& built_in_agents() {
  static const std::vector<SubAgent> agents = [] {
    std::vector<SubAgent> all;
    Strings none;
    for (const auto& [name, text] : {std::pair("general", general_agent), std::pair("explore", exploring_agent)}) {
      all.push_back(read_sub_agent({name, std::string(text)}, none).value());
      all.back().file = built_in_source;
    }
    return all;
  }();
  return agents;
}

std::vector<Document> searchable_entries(const Knowledge& knowledge) {
  std::vector<Document> documents;
  const auto add = [&](const KnowledgeEntry& entry) {
    // The description takes the place of the front matter, so that the lines keep their numbers.
    const std::string head = entry.body_line < 3 ? "" : entry.description;
    documents.push_back({entry.file, head + std::string(entry.body_line - 1, '\n') + entry.body});
  };
  std::ranges::for_each(knowledge.rules, add);
  std::ranges::for_each(knowledge.snippets, add);
  for (const auto& rule : knowledge.rules) append(documents, rule.references);
  if (!knowledge.language.name.empty())
    documents.push_back({"guide:" + knowledge.language.name, std::string(knowledge.language.guide)});
  return documents;
}

}  // namespace

Result<std::shared_ptr<const Knowledge>> Knowledge::load(const Path& project, config::KnowledgeSettings settings,
                                                         const config::Policy& policy, const Secrets& secrets) {
  KnowledgeFiles files = TRY(KnowledgeFiles::open(project, config::PathRules(policy, settings.tools), secrets));
  auto knowledge = std::make_shared<Knowledge>(Knowledge{project, std::move(settings), std::move(files)});
  knowledge->language = detect_language(knowledge->files, knowledge->settings.tools.language);
  load_rules(*knowledge);
  load_snippets(*knowledge);
  // The user's own links may lead anywhere.
  const KnowledgeFiles anywhere = TRY(KnowledgeFiles::open("/", std::nullopt, secrets));
  for (const KnowledgeHome& home : {KnowledgeHome{knowledge->files, ".kodrun"},
                                    {knowledge->files, ".koder"},
                                    {anywhere, config::user_config_folder()},
                                    {anywhere, home_folder() / ".koder"}})
    load_home(home, *knowledge);
  for (const auto& agent : knowledge->agents) {
    if (agent.profile.empty() || knowledge->settings.profiles.contains(agent.profile)) continue;
    knowledge->problems.push_back(fmt::format(
        "{}: model is {}, but providers has no such profile; the conversation's is used", agent.file, agent.profile));
  }
  add_unless_named(knowledge->agents, built_in_agents());
  for (auto& problem : knowledge->problems) problem = printable(problem);
  knowledge->search = std::make_unique<DocSearch>(DocumentStore(project, knowledge->files), knowledge->settings.search,
                                                  std::bind_front(searchable_entries, std::cref(*knowledge)));
  return knowledge;
}

}  // namespace korun::knowledge
