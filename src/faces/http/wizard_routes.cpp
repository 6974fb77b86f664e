#include "faces/http/routes.hpp"

namespace korun::http {
namespace {

Result<wizard::WizardTree> requested_tree(const ops::WizardSetup& setup, const RouteCall& call) {
  const std::string name = call.text("template");
  if (!setup.document.is_null() && !name.empty())
    return fail(Fault::bad_input, "the wizard was started with a tree, so no template can be chosen");
  const Json document =
      setup.document.is_null() ? TRY(wizard::tree_document({name}, {call.caller.stop})) : setup.document;
  const std::string language = call.text("language");
  return wizard::WizardTree::read(document, "the tree", language.empty() ? setup.language : language);
}

Json question_json(const wizard::WizardQuestion& question) {
  Json options = Json::array();
  for (const auto& [id, label, help, next, ticket] : question.options)
    options.push_back({{"id", id}, {"label", label}, {"help", help}, {"next", next}, {"ticket", ticket}});
  return {{"prompt", question.prompt}, {"options", options}};
}

Json wizard_ticket_json(const wizard::WizardTicket& ticket) {
  return {{"title", ticket.title}, {"body", ticket.body}, {"labels", ticket.labels}, {"priority", ticket.priority}};
}

Result<WebResponse> describe_wizard(const ops::WizardSetup& setup, const RouteCall& call) {
  const wizard::WizardTree tree = TRY(requested_tree(setup, call));
  const auto ides = wizard::found_ides();
  const wizard::WizardQuestion workers = TRY(ops::worker_question(call.caller, ides, tree.languages));
  Json reply = {{"project", call.caller.folder.string()},
                {"language", join(tree.languages.codes(), ",")},
                {"words", tree.languages.all_words()},
                {"creates", setup.creates},
                {"suggests", setup.suggests},
                {"workers", question_json(workers)},
                {"root", tree.root}};
  for (const char* list : {"templates", "ides", "offers"}) reply[list] = Json::array();
  for (const auto& [name, description] : wizard::wizard_templates(tree.languages)) {
    if (setup.document.is_null()) reply["templates"].push_back({{"name", name}, {"description", description}});
  }
  for (const auto& ide : ides) reply["ides"].push_back({{"label", ide.label}, {"running", ide.pid != 0}});
  for (const auto& offer : ides.empty() ? wizard::ide_offers() : std::vector<wizard::IdeOffer>())
    reply["offers"].push_back({{"label", offer.label}, {"page", offer.page}, {"command", join(offer.command, " ")}});
  for (const auto& [id, question] : tree.questions) reply["questions"][id] = question_json(question);
  for (const auto& [id, ticket] : tree.tickets)
    reply["tickets"][id] = wizard_ticket_json(ops::ticket_for(call.caller.folder, ticket));
  return json_reply(reply);
}

Result<WebResponse> suggest_for_wizard(const ops::WizardSetup& setup, const RouteCall& call) {
  const wizard::WizardTree tree = TRY(requested_tree(setup, call));
  const auto question = tree.questions.find(call.text("node"));
  if (question == tree.questions.end()) return fail(Fault::missing, "the tree has no such question");
  Json branches = Json::array();
  for (const auto& [help, ticket] : TRY(ops::suggest_branches(call.caller, question->second, tree.languages)))
    branches.push_back({{"help", help}, {"ticket", wizard_ticket_json(ticket)}});
  return json_reply({{"branches", branches}});
}

Result<WebResponse> finish_from_page(const ops::WizardSetup& setup, const RouteCall& call) {
  const Json& input = call.input;
  const wizard::WizardTree tree = TRY(requested_tree(setup, call));
  const Json& suggestion = field(input, "suggestion");
  const wizard::WizardTicket ticket =
      TRY(suggestion.is_null() ? tree.follow(call.list("path"))
                               : wizard::suggested_ticket(text_at(suggestion, "title"), text_at(suggestion, "body")));
  const ops::WorkerChoice worker{input.value("worker", ops::WorkerChoice().id), call.text("address"),
                                 call.text("model")};
  const ops::WizardOutcome outcome =
      TRY(ops::finish_wizard(call.caller, ticket, worker, tree.languages, setup.creates));
  Json next = Json::array();
  for (const auto& [command, purpose] : outcome.next) next.push_back({{"command", command}, {"purpose", purpose}});
  return json_reply({{"ticket_id", outcome.ticket_id},
                     {"ticket", wizard_ticket_json(outcome.ticket)},
                     {"headline", outcome.headline},
                     {"written", outcome.written},
                     {"notices", outcome.notices},
                     {"advice", outcome.ticket.advice},
                     {"next", next}});
}

}  // namespace

Routes wizard_routes(const ops::WizardSetup& setup) {
  using Type = RouteParameter::Type;
  const RouteParameter tree{"template"};
  const RouteParameter language{"language"};
  return {{"GET",
           "/api/wizard",
           "The wizard's questions, and the workers and IDEs that were found",
           {tree, language},
           std::bind_front(describe_wizard, setup)},
          {"POST",
           "/api/wizard/suggest",
           "Ask the model for more options to one question",
           {tree, language, {"node", Type::text, true}},
           std::bind_front(suggest_for_wizard, setup)},
          {"POST",
           "/api/wizard/finish",
           "Set the project up, and file the ticket of a path or a suggestion",
           {tree, language, {"path", Type::list}, {"suggestion", Type::map}, {"worker"}, {"address"}, {"model"}},
           std::bind_front(finish_from_page, setup)}};
}

}  // namespace korun::http
