#include "agent/knowledge/custom_commands.hpp"
#include "chat/project_knowledge.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"

namespace korun::cli {
namespace {

struct KnowledgeArguments {
  std::string format = "text";
  Strings words;
  std::string by = "both";
  int count = 0;
  bool afresh = false;
};

// What each subcommand works with.
struct KnowledgeRun {
  const KnowledgeArguments& given;
  const Invocation& invocation;
  project::Project& project;
  const knowledge::Knowledge& knowledge;
  Console& console;

  void print(const Json& json, const std::string& text) const {
    console.finish();
    if (given.format == "json") write_json(json);
    if (given.format != "json") write_out(text);
  }
};

Json entries_to_json(const knowledge::Knowledge& knowledge) {
  Json entries = Json::array();
  const auto add = [&](const char* kind, const knowledge::KnowledgeEntry& entry, const Json& more) {
    entries.push_back({{"kind", kind}, {"name", entry.name}, {"file", entry.file}, {"description", entry.description}});
    entries.back().update(more);
    entries.back()["body"] = entry.body;
  };
  for (const auto& rule : knowledge.rules) {
    Strings scopes;
    for (const knowledge::RuleScope scope : rule.scopes) scopes.emplace_back(knowledge::name_of(scope));
    Strings references;
    for (const auto& each : rule.references) references.push_back(each.source);
    add("rule", rule,
        {{"priority", knowledge::name_of(rule.priority)},
         {"scope", scopes},
         {"globs", rule.globs},
         {"references", references}});
  }
  for (const auto* snippets : {&knowledge.snippets, &knowledge.unfit_snippets}) {
    for (const auto& each : *snippets) {
      add("snippet", each,
          {{"used", snippets == &knowledge.snippets},
           {"tags", each.tags},
           {"requires", each.needs},
           {"paths", each.paths},
           {"lang", each.language},
           {"placeholders", each.placeholders},
           {"related", each.related}});
    }
  }
  for (const auto& each : knowledge.commands) add("command", each, {{"usage", knowledge::usage_of(each)}});
  for (const auto& each : knowledge.skills) add("skill", each, {{"tools", each.tools}});
  for (const auto& each : knowledge.agents) {
    add("agent", each,
        {{"tools", each.tools},
         {"disallowed_tools", each.barred_tools},
         {"model", each.profile},
         {"read_only", each.read_only}});
  }
  return entries;
}

std::string problem_lines(const Strings& problems) {
  std::string text;
  for (const auto& problem : problems)
    text += fmt::format("{} {}\n", paint(Tone::bad, "✗"), journal::one_line(problem));
  return text;
}

Result<int> list_knowledge(const KnowledgeRun& run) {
  const knowledge::Knowledge& knowledge = run.knowledge;
  for (const auto& text : run.project.settings.notices) run.project.context.notice(text);
  const Json entries = entries_to_json(knowledge);
  std::vector<Strings> rows;
  if (!knowledge.language.name.empty()) rows.push_back({paint(Tone::dim, "language"), knowledge.language.name});
  for (const auto& entry : entries) {
    const std::string kind = text_at(entry, "kind");
    const std::string about = field(entry, "used") == false
                                  ? "not used, as it requires " + join(strings_at(entry, "requires"), ", ")
                                  : text_at(entry, "description");
    rows.push_back({paint(Tone::dim, kind), journal::one_line((kind == "command" ? "/" : "") + text_at(entry, "name")),
                    shorten(journal::one_line(about), 100)});
  }
  for (const auto& hook : knowledge.settings.hooks)
    rows.push_back({paint(Tone::dim, "hook"), journal::one_line(hook.name), shorten(journal::one_line(hook.run), 100)});
  run.print({{"language", knowledge.language.name}, {"entries", entries}, {"problems", knowledge.problems}},
            ops::columns(rows) + problem_lines(knowledge.problems));
  return knowledge.problems.empty() ? 0 : 1;
}

Result<int> index_knowledge(const KnowledgeRun& run) {
  TRY(run.project.require_trust());
  run.knowledge.report_problems(run.project.context);
  const knowledge::IndexReport report = TRY(run.knowledge.search->update(run.project.context, run.given.afresh));
  run.print({{"documents", report.counts.documents},
             {"passages", report.counts.passages},
             {"embedded", report.embedded},
             {"problems", report.problems}},
            problem_lines(report.problems) + chat::describe_index(report) + ".\n");
  return report.problems.empty() ? 0 : 1;
}

Result<int> change_store(Result<> (knowledge::DocumentStore::*change)(const std::string&) const,
                         const KnowledgeRun& run) {
  for (const auto& typed : run.given.words) {
    const std::string source = TRY(chat::document_source(run.project, run.invocation.folder, typed));
    TRY((run.knowledge.search->store().*change)(source));
  }
  return index_knowledge(run);
}

Result<int> search_knowledge(const KnowledgeRun& run) {
  using enum knowledge::SearchQuery::By;
  const KnowledgeArguments& given = run.given;
  const knowledge::SearchQuery query{run.project.secrets().mask(join(given.words, " ")),
                                     static_cast<std::size_t>(given.count),
                                     given.by == "both"       ? both
                                     : given.by == "keywords" ? keywords
                                                              : meaning,
                                     true};
  if (query.count > config::most_passages)
    return fail(Fault::bad_input, "--count can be at most {}", config::most_passages);
  TRY(run.project.require_trust());
  knowledge::DocSearch& search = *run.knowledge.search;
  // A search alone would pass over vectors that are mostly missing, and say nothing of it.
  const auto updated = query.by == keywords ? Result<knowledge::IndexReport>() : search.update(run.project.context);
  if (!updated && (query.by == meaning || updated.error().fault == Fault::cancelled))
    return std::unexpected(updated.error());
  if (!updated) search.rest_meaning(updated.error(), run.project.context);
  const auto passages = TRY(search.find(query, run.project.context));
  Json found = Json::array();
  for (const auto& each : passages) {
    found.push_back({{"source", each.source},
                     {"first_line", each.first_line},
                     {"last_line", each.last_line},
                     {"heading", each.heading},
                     {"text", each.text}});
  }
  run.print(found, passages.empty() ? "Nothing was found.\n" : chat::list_passages(passages));
  return passages.empty() ? 1 : 0;
}

Result<int> run_on_knowledge(const KnowledgeArguments& given, const Invocation& invocation,
                             const std::function<Result<int>(const KnowledgeRun&)>& work) {
  Console console(invocation, stderr);
  project::Caller caller = console.caller();
  caller.sink = [show = caller.sink](const Event& event) {
    const auto* index = event.as<events::IndexProgress>();
    show(index == nullptr ? event
                          : Event{events::Progress{fmt::format("embedding {} of {}", index->done, index->total)}});
  };
  const auto project = TRY(project::Project::open(caller));
  const auto knowledge = TRY(chat::open_knowledge(*project));
  return work({given, invocation, *project, *knowledge, console});
}

}  // namespace

CommandSpec starter_command() {
  const auto run = [](const Invocation& invocation) -> Result<int> {
    const Console console(invocation);
    const auto project = TRY(project::Project::open(console.caller()));
    const Strings written = TRY(chat::lay_out_starter(*project));
    std::string text =
        fmt::format("{} {}\n", paint(Tone::good, "✓"), written.empty() ? "The starter files are all there." : "Wrote");
    for (const auto& name : written) text += fmt::format("  {}\n", name);
    if (!written.empty()) text += "Edit them, or have the agent fill them in: korun -- /describe\n";
    if (!project->store.initialised()) text += "Tickets and the queue are set up by another command: korun --init\n";
    write_out(text);
    return 0;
  };
  return {"init", "Write AGENTS.md and starter rules, snippets and commands in .kodrun/", {}, run};
}

CommandSpec knowledge_command() {
  const auto given = std::make_shared<KnowledgeArguments>();
  const auto running = [given](auto work) {
    return [given, work](const Invocation& invocation) { return run_on_knowledge(*given, invocation, work); };
  };
  const Option format{"--format", &given->format, "How to print it (default: text)", {"text", "json"}};
  const Option query{"query", &given->words, "Words, or a question", {}, true};
  const Option count{"-k,--count", &given->count, "How many passages (default: rag.top_k)"};
  const Option by{"--by", &given->by, "What ranks them (default: both)", {"both", "keywords", "meaning"}};
  const Option afresh{"--force", &given->afresh, "Embed everything again"};
  const Option paths{"path", &given->words, "Files or folders of the project", {}, true};
  const Option sources{"source", &given->words, "Paths that were added, or URLs of fetched pages", {}, true};
  return {.name = "knowledge",
          .help = "List and check the project's rules, snippets and skills, or search its documents",
          .subcommands =
              {{"list", "List what the agent is given, and what is wrong with it", {format}, running(list_knowledge)},
               {"search", "Search the rules and documents", {query, count, by, format}, running(search_knowledge)},
               {"index", "Bring the search index up to date", {afresh, format}, running(index_knowledge)},
               {"add",
                "Make more documents searchable",
                {paths, format},
                running(std::bind_front(change_store, &knowledge::DocumentStore::add))},
               {"forget",
                "Stop searching them",
                {sources, format},
                running(std::bind_front(change_store, &knowledge::DocumentStore::forget))}},
          .default_subcommand = "list"};
}

}  // namespace korun::cli
