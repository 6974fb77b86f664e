#include "wizard/tree.hpp"

namespace korun::wizard {
namespace {

constexpr std::string_view tree_schema = "koru.wizard.strategies/v1";
constexpr std::size_t most_options = 100;

// An id may be written as a number.
std::string tree_id(const Json& object, std::string_view key) {
  const Json& value = field(object, key);
  return value.is_number() ? dump_json(value) : std::string(trim(text_at(object, key)));
}

Strings advice_in(const Json& owner, const Languages& languages) {
  const Json& steps = field(owner, "next_steps");
  Strings advice;
  for (const auto& step : steps.is_array() ? steps : Json::array({steps})) advice.push_back(languages.first(step));
  std::erase(advice, "");
  return advice;
}

Result<WizardTicket> read_leaf(const std::string& id, const Json& row, const Languages& languages) {
  if (!row.is_object()) return fail("tickets.{} must be an object with a title and a body", id);
  for (const char* key : {"command", "executor", "inputs", "run", "script", "verify"}) {
    if (row.contains(key)) return fail("tickets.{} has `{}`, but a tree cannot carry a command; take it out", id, key);
  }
  WizardTicket ticket{.title = std::string(first_line(languages.first(field(row, "title")))),
                      .body = languages.first(field(row, "body")),
                      .labels = strings_at(row, "labels"),
                      .advice = advice_in(row, languages)};
  if (ticket.title.empty()) ticket.title = id;
  for (auto& label : ticket.labels) label = std::string(trim(label));
  std::erase(ticket.labels, "");
  if (has(ticket.labels, "edits-tests"))
    return fail("tickets.{} has the label edits-tests, but a tree cannot loosen the verdict; take it out", id);
  if (const std::string priority = lower(tree_id(row, "priority")); !priority.empty()) ticket.priority = priority;
  if (ticket.priority == "medium") ticket.priority = "normal";
  if (!has(Strings{"critical", "high", "normal", "low"}, ticket.priority))
    return fail("tickets.{}.priority is '{}'; write critical, high, normal or low", id, ticket.priority);
  return ticket;
}

Result<WizardQuestion> read_question(const std::string& id, const Json& row, const Languages& languages) {
  const Json& options = field(row, "options");
  if (!options.is_array() || options.empty() || options.size() > most_options)
    return fail("nodes.{}.options must be a list of 1 to {} options", id, most_options);
  WizardQuestion question{languages.all(field(row, "prompt"))};
  if (question.prompt.empty()) question.prompt = id;
  for (const auto& each : options) {
    WizardOption option{tree_id(each, "id"), languages.all(field(each, "label")), languages.first(field(each, "help")),
                        tree_id(each, "next"), tree_id(each, "ticket")};
    if (option.id.empty()) return fail("option {} of nodes.{} has no id", question.options.size() + 1, id);
    if (std::ranges::count(question.options, option.id, &WizardOption::id) > 0)
      return fail("nodes.{} has two options with the id '{}'", id, option.id);
    if (option.label.empty()) option.label = option.id;
    question.options.push_back(std::move(option));
  }
  return question;
}

Result<> check_references(const WizardTree& tree) {
  if (!tree.questions.contains(tree.root)) return fail("`nodes` lacks the first question, '{}'", tree.root);
  for (const auto& [id, question] : tree.questions) {
    for (const auto& option : question.options) {
      const std::string where = fmt::format("option '{}' of nodes.{}", option.id, id);
      if (option.next.empty() && option.ticket.empty()) return fail("{} needs `next` or `ticket`", where);
      if (!option.next.empty() && !tree.questions.contains(option.next))
        return fail("{} leads to '{}', which is not in `nodes`", where, option.next);
      if (!option.ticket.empty() && !tree.tickets.contains(option.ticket))
        return fail("{} leads to '{}', which is not in `tickets`", where, option.ticket);
    }
  }
  return {};
}

Result<WizardTree> read_whole_tree(const Json& document, Languages languages) {
  if (!field(document, "nodes").is_object() || !field(document, "tickets").is_object())
    return fail("a tree is an object with `nodes` and `tickets`; `korun wizard --print-tree` shows one");
  if (!has(Strings{"", "1", "1.0"}, tree_id(document, "version")) ||
      !has(Strings{"", std::string(tree_schema)}, tree_id(document, "schema")))
    return fail("korun reads version 1 of this format, {}", tree_schema);
  WizardTree tree{.languages = std::move(languages), .root = tree_id(document, "root")};
  if (tree.root.empty()) tree.root = "root";
  for (const auto& [id, row] : document["nodes"].items())
    tree.questions[id] = TRY(read_question(id, row, tree.languages));
  const Strings usual_advice = advice_in(field(document, "defaults"), tree.languages);
  for (const auto& [id, row] : document["tickets"].items()) {
    WizardTicket& ticket = tree.tickets[id] = TRY(read_leaf(id, row, tree.languages));
    if (ticket.advice.empty()) ticket.advice = usual_advice;
  }
  for (const auto& step : field(field(document, "quick_default"), "path"))
    tree.quick_path.push_back(tree_id({{"id", step}}, "id"));
  TRY(check_references(tree));
  return tree;
}

}  // namespace

Result<WizardTree> WizardTree::read(const Json& document, const std::string& name, std::string_view language) {
  const std::string usual = tree_id(document, "language_default");
  auto tree = read_whole_tree(document, TRY(Languages::named(language, usual.empty() ? "pl" : usual)));
  if (!tree) return fail(Fault::bad_input, "{}: {}", name, tree.error().message);
  return tree;
}

Result<WizardTicket> WizardTree::follow(const Strings& path) const {
  const WizardQuestion* question = &questions.at(root);
  const auto choices = [&] {
    Strings ids;
    for (const auto& option : question->options) ids.push_back(option.id);
    return join(ids, ", ");
  };
  for (const auto& step : path) {
    const auto option = std::ranges::find(question->options, step, &WizardOption::id);
    if (option == question->options.end())
      return fail(Fault::bad_input, "the strategy has no option '{}' there; choose from {}", step, choices());
    if (option->ticket.empty()) {
      question = &questions.at(option->next);
    } else if (&step == &path.back()) {
      return tickets.at(option->ticket);
    } else {
      return fail(Fault::bad_input, "the strategy ends at '{}'; leave out what follows it", step);
    }
  }
  return fail(Fault::bad_input, "the strategy '{}' stops before a ticket; add one of {}", join(path, "."), choices());
}

}  // namespace korun::wizard
