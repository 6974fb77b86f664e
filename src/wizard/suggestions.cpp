#include "wizard/suggestions.hpp"

#include "agent/llm/chat.hpp"
#include "util/os/confined.hpp"

namespace korun::wizard {
namespace {

constexpr std::string_view suggestion_instructions =
#include "wizard/suggestions.md.inc"
    ;
constexpr std::size_t most_suggestions = 3;

Result<std::string> project_sketch(const Path& project, const Secrets& secrets) {
  const ConfinedFolder folder = TRY(ConfinedFolder::open(project));
  Strings names;
  std::string readme;
  for (const auto& child : TRY(folder.list("."))) {
    if (!child.name.starts_with('.')) names.push_back(child.name);
    if (readme.empty() && lower(child.name).starts_with("readme"))
      readme = folder.read(child.name, std::size_t{1} << 20U).value_or("");
  }
  return fmt::format("Project: {}\nFiles: {}\nREADME:\n{}\n", project.filename().string(),
                     shorten(join(names, ", "), 1500), shorten(secrets.mask(readme), 3000));
}

// Models put a fence or a sentence around their JSON.
std::vector<SuggestedBranch> branches_in(const std::string& reply) {
  const auto start = std::min(reply.find('{'), reply.size());
  const Json found = parse_json(reply.substr(start, reply.rfind('}') + 1 - start), "").value_or(Json());
  std::vector<SuggestedBranch> branches;
  for (const auto& each : field(found, "options")) {
    auto ticket = suggested_ticket(text_at(each, "label"), text_at(each, "body"));
    if (ticket && branches.size() < most_suggestions)
      branches.push_back({shorten(printable(text_at(each, "help")), 400), *std::move(ticket)});
  }
  return branches;
}

}  // namespace

Result<WizardTicket> suggested_ticket(std::string_view title, std::string_view body) {
  WizardTicket ticket{shorten(first_line(printable(title)), 120), shorten(trim(printable(body)), 4000), {"suggested"}};
  if (ticket.title.empty() || ticket.body.empty())
    return fail(Fault::bad_input, "a suggestion needs a title and a body");
  return ticket;
}

Result<std::vector<SuggestedBranch>> suggested_branches(config::ProviderSettings provider, const Path& project,
                                                        const WizardQuestion& question, const Languages& languages,
                                                        const Secrets& secrets, const Scope& scope) {
  std::string request = TRY(project_sketch(project, secrets));
  request += fmt::format("\nQuestion: {}\n", question.prompt);
  for (const auto& option : question.options) request += fmt::format("- {}\n", option.label);
  request += fmt::format("\nWrite in the language whose code is '{}'.", languages.codes().front());
  const std::vector<llm::ChatMessage> messages = {
      {llm::ChatMessage::Role::system, std::string(suggestion_instructions)}, {llm::ChatMessage::Role::user, request}};
  auto branches =
      branches_in(TRY(llm::ask_model(provider, {.messages = messages, .max_output_tokens = 1024}, scope)).text);
  if (branches.empty()) return fail(Fault::unavailable, "{} gave no usable option", provider.model);
  return branches;
}

}  // namespace korun::wizard
