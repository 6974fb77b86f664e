#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/cli/wizard_prompts.hpp"
#include "ops/setup/wizard.hpp"
#include "util/os/switch_variable.hpp"
#include "util/process/detached.hpp"

namespace korun::cli {
namespace {

struct WizardArguments {
  wizard::TreeSource source;
  std::string language;
  std::string strategy;
  std::string format = "text";
  int gui_port = 0;
  bool bilingual = false;
  bool quick = false;
  bool no_create = false;
  bool llx = false;
  bool gui = false;
  bool no_browser = false;
  bool detect_only = false;
  bool list_templates = false;
  bool print_tree = false;
};

struct WizardAnswers {
  Path project;
  ops::WorkerChoice worker;
  Strings path;
  wizard::WizardTicket ticket;
};

std::string detection_text(const Json& found) {
  std::vector<Strings> ides;
  for (const auto& ide : found["ides"]) {
    ides.push_back({text_at(ide, "label"), ide["running"] ? "running, pid " + dump_json(ide["pid"]) : "installed",
                    journal::one_line(text_at(ide, "path"))});
  }
  if (ides.empty()) ides.push_back({"none"});
  std::vector<Strings> projects;
  for (const auto& each : found["projects"])
    projects.push_back({journal::one_line(text_at(each, "path")), journal::one_line(text_at(each, "source"))});
  return fmt::format("IDEs:\n{}Projects:\n{}A model for --llx: {}\n", ops::columns(ides, "  "),
                     ops::columns(projects, "  "), found["llx_available"] ? "yes" : "no");
}

Result<> offer_an_ide(const WizardPrompts& prompts) {
  const wizard::Languages& words = prompts.languages;
  const auto offers = wizard::ide_offers();
  wizard::WizardQuestion question{words.say("no_ide"),
                                  {{"none", words.say("without_ide"), words.say("without_ide_help")}}};
  for (const auto& each : offers)
    question.options.push_back({each.id, each.label, each.command.empty() ? each.page : join(each.command, " ")});
  const std::size_t place = TRY(prompts.choose(question));
  if (place == 0) return {};
  const wizard::IdeOffer& offer = offers[place - 1];
  if (!offer.command.empty() && TRY(prompts.agrees(words.say("install_with", join(offer.command, " "))))) {
    const auto code = run_on_terminal(offer.command, {prompts.stop});
    if (code == 0) return {};
    write_out(words.say("install_failed", code ? fmt::format("exit {}", *code) : code.error().message) + "\n");
  }
  write_out(words.say("download", offer.page) + "\n");
  return {};
}

Result<Path> choose_project(const WizardPrompts& prompts, const std::vector<wizard::ProjectCandidate>& candidates) {
  wizard::WizardQuestion question{prompts.languages.say("which_project")};
  for (const auto& [path, source] : candidates)
    question.options.push_back({path, fmt::format("{} ({})", path.string(), source)});
  const std::size_t place = candidates.size() == 1 ? 0 : TRY(prompts.choose(question));
  return candidates[place].path;
}

Result<ops::WorkerChoice> choose_worker(const WizardPrompts& prompts, const wizard::WizardQuestion& question) {
  const std::size_t place = TRY(prompts.choose(question));
  ops::WorkerChoice worker{question.options[place].id};
  if (worker.id != "server") return worker;
  for (;;) {
    worker.address = TRY(prompts.ask(prompts.languages.say("server_address") + ":"));
    const auto checked = ops::check_server_address(worker.address);
    if (checked) break;
    write_out(fmt::format("  {}\n", checked.error().message));
  }
  worker.model = TRY(prompts.ask(prompts.languages.say("server_model") + ":"));
  return worker;
}

// Gives whether the model is worth asking again.
bool add_suggestions(wizard::WizardTree& tree, const std::string& node, const Invocation& invocation) {
  wizard::WizardQuestion& question = tree.questions.at(node);
  const auto branches = ops::suggest_branches(Console(invocation).caller(), question, tree.languages);
  if (!branches) {
    write_out(journal::one_line(tree.languages.say("no_suggestions", branches.error().message)) + "\n");
    return false;
  }
  for (const auto& [help, ticket] : *branches) {
    const std::string id = fmt::format("llx_{}", tree.tickets.size());
    tree.tickets[id] = ticket;
    question.options.push_back({id, tree.languages.say("suggested", ticket.title), help, "", id});
  }
  return true;
}

Result<> walk_tree(wizard::WizardTree tree, bool suggests, const Invocation& invocation, WizardAnswers& answers) {
  const WizardPrompts prompts{tree.languages, invocation.stop};
  Strings extended;
  for (Strings nodes = {tree.root};;) {
    if (suggests && !has(extended, nodes.back()))
      suggests = add_suggestions(tree, extended.emplace_back(nodes.back()), invocation);
    const wizard::WizardQuestion& question = tree.questions.at(nodes.back());
    const auto place = TRY(prompts.choose_or_back(question, nodes.size() > 1));
    if (!place) {
      nodes.pop_back();
      answers.path.pop_back();
      continue;
    }
    const wizard::WizardOption& option = question.options[*place];
    answers.path.push_back(option.id);
    nodes.push_back(option.next);
    if (option.ticket.empty()) continue;
    answers.ticket = tree.tickets.at(option.ticket);
    return {};
  }
}

Result<WizardAnswers> ask_everything(const WizardArguments& given, const wizard::WizardTree& tree,
                                     Invocation invocation) {
  const WizardPrompts prompts{tree.languages, invocation.stop};
  if (!given.no_create && wizard::found_ides().empty()) TRY(offer_an_ide(prompts));
  const auto ides = wizard::found_ides();
  Strings labels;
  labels.reserve(ides.size());
  for (const auto& ide : ides)
    labels.push_back(ide.pid != 0 ? fmt::format("{} ({})", ide.label, tree.languages.say("running")) : ide.label);
  if (!ides.empty()) write_out(fmt::format("{}: {}\n", tree.languages.say("ides"), join(labels, ", ")));
  if (!has(invocation.flags, "--project"))
    invocation.folder = TRY(choose_project(prompts, wizard::project_candidates(invocation.folder, ides)));
  WizardAnswers answers{invocation.folder};
  if (!given.no_create) {
    const wizard::WizardQuestion workers =
        TRY(ops::worker_question(Console(invocation).caller(), ides, tree.languages));
    answers.worker = TRY(choose_worker(prompts, workers));
  }
  TRY(walk_tree(tree, given.llx, invocation, answers));
  write_out("\n");
  return answers;
}

Result<WizardAnswers> quick_answers(const std::string& strategy, const wizard::WizardTree& tree, const Path& project) {
  WizardAnswers answers{.project = project, .path = strategy.empty() ? tree.quick_path : Strings()};
  for (const auto step : split(strategy, '.')) answers.path.emplace_back(trim(step));
  if (answers.path.empty())
    return fail(Fault::bad_input, "this tree has no quick_default.path; name a path with --strategy A.B");
  answers.ticket = TRY(tree.follow(answers.path));
  return answers;
}

std::string outcome_text(const ops::WizardOutcome& outcome, const WizardAnswers& answers,
                         const wizard::Languages& words) {
  std::vector<Strings> facts = {{words.say("project"), journal::one_line(answers.project.string())},
                                {words.say("strategy"), journal::one_line(join(answers.path, "."))}};
  if (!outcome.written.empty()) facts.push_back({words.say("written"), join(outcome.written, ", ")});
  std::string text = fmt::format("{} {}: {}\n  {}\n\n{}", paint(Tone::good, "✓"), outcome.headline,
                                 paint(Tone::strong, journal::one_line(outcome.ticket.title)),
                                 replace_all(printable(outcome.ticket.body), "\n", "\n  "), ops::columns(facts, "  "));
  for (const auto& notice : outcome.notices)
    text += fmt::format("{} {}\n", paint(Tone::caution, "note:"), journal::one_line(notice));
  std::vector<Strings> steps;
  steps.reserve(outcome.next.size());
  for (const auto& [command, purpose] : outcome.next)
    steps.push_back(
        {fmt::format("{}. {}", steps.size() + 1, journal::one_line(command)), paint(Tone::dim, "# " + purpose)});
  const std::string place = is_inside(real_path("."), answers.project)
                                ? ""
                                : fmt::format(" (cd {})", journal::one_line(shell_quote(answers.project.string())));
  text += fmt::format("\n{}{}:\n{}", paint(Tone::strong, words.say("next")), place, ops::columns(steps, "  "));
  if (!outcome.ticket.advice.empty()) text += fmt::format("\n{}:\n", words.say("advice"));
  for (const auto& line : outcome.ticket.advice) text += fmt::format("  - {}\n", journal::one_line(line));
  return text;
}

Result<> check_wizard_flags(const WizardArguments& given, const Strings& flags) {
  if (given.quick && (given.gui || given.llx))
    return fail(Fault::bad_input, "--quick and --strategy ask nothing, so they do not go with --gui or --llx");
  if (!given.gui && (given.no_browser || has(flags, "--gui-port")))
    return fail(Fault::bad_input, "--gui-port and --no-browser go with --gui");
  if (!given.detect_only && given.format == "json") return fail(Fault::bad_input, "--format goes with --detect-only");
  return {};
}

Result<int> run_wizard(WizardArguments given, Invocation invocation) {
  given.quick = given.quick || !given.strategy.empty();
  TRY(check_wizard_flags(given, invocation.flags));
  if (given.bilingual) given.language += given.language.empty() ? "pl,en" : ",pl,en";
  if (given.list_templates) {
    std::vector<Strings> rows;
    for (const auto& [name, description] :
         wizard::wizard_templates(TRY(wizard::Languages::named(given.language, wizard::Languages::of_locale()))))
      rows.push_back({name, description});
    write_out(ops::columns(rows));
    return 0;
  }
  if (given.detect_only) {
    const Json found = ops::detection_json({invocation.folder, invocation.stop});
    given.format == "json" ? write_json(found) : write_out(detection_text(found));
    return 0;
  }
  const Json document = TRY(wizard::tree_document(given.source, {invocation.stop}));
  if (given.print_tree) {
    write_out(document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    return 0;
  }
  const wizard::WizardTree tree = TRY(wizard::WizardTree::read(document, "the tree", given.language));
  if (!has(invocation.flags, "--project")) invocation.folder = wizard::project_around(invocation.folder);
  if (given.gui) {
    const bool names_tree = !given.source.strategies.empty() || !given.source.template_name.empty();
    return serve_wizard(invocation, {names_tree ? document : Json(), given.language, !given.no_create, given.llx},
                        given.gui_port, !given.no_browser);
  }
  const WizardAnswers answers = TRY(given.quick ? quick_answers(given.strategy, tree, invocation.folder)
                                                : ask_everything(given, tree, invocation));
  invocation.folder = answers.project;
  const ops::WizardOutcome outcome = TRY(ops::finish_wizard(Console(invocation).caller(), answers.ticket,
                                                            answers.worker, tree.languages, !given.no_create));
  write_out(outcome_text(outcome, answers, tree.languages));
  return 0;
}

}  // namespace

CommandSpec wizard_command() {
  const auto given = std::make_shared<WizardArguments>();
  return {"wizard",
          "Set up a project and its first ticket, by questions",
          {{"--quick", &given->quick, "Ask nothing, and take the tree's usual path"},
           {"--strategy", &given->strategy, "Ask nothing, and take this path, such as quality.tests"},
           {"--template", &given->source.template_name, "A built-in tree (default: default)"},
           {"--list-templates", &given->list_templates, "Name the built-in trees"},
           {"--strategies", &given->source.strategies, "A tree of your own: a JSON file, or an https address"},
           {"--allow-remote", &given->source.allow_remote, "Let --strategies be an address"},
           {"--print-tree", &given->print_tree, "Print the tree as JSON, to be edited"},
           {"--language", &given->language, "en, pl or pl,en (default: the tree's, or your locale's)"},
           {"--bilingual", &given->bilingual, "Show Polish and English side by side"},
           {"--no-create", &given->no_create, "Show the ticket, and write nothing"},
           {"--llx", &given->llx, "Let the model suggest more options; it sees the README and the top folder's names"},
           {"--detect-only", &given->detect_only, "Only list the IDEs and projects that are found"},
           {"--format", &given->format, "For --detect-only (default: text)", {"text", "json"}},
           {"--gui", &given->gui, "Ask in the browser"},
           {"--gui-port", &given->gui_port, "Its port on 127.0.0.1 (default: any free one)"},
           {"--no-browser", &given->no_browser, "Only print its address"}},
          [given](const Invocation& invocation) { return run_wizard(*given, invocation); }};
}

void hint_at_wizard(const Path& folder) {
  if (!can_ask() || tickets::find_project(folder) || switch_variable("KORU_AUTO_SKIP_WIZARD", false)) return;
  write_out("korun: this project is new. `korun wizard` sets it up with a model and a first ticket.\n", stderr);
}

}  // namespace korun::cli
