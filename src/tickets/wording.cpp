#include "tickets/wording.hpp"

#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"

namespace korun::tickets {
namespace {

constexpr std::size_t longest_derived_title = 120;
// Keys of source.context.
constexpr const char* questions_key = "questions";
constexpr const char* displaced_prompt_key = "prompt_before_question";
constexpr const char* copy_hash_key = "prompt_hash";

struct AskedQuestion {
  std::string text;
  std::size_t notes_before;
};

// Without a list of questions, a lane's are among korun's own notes: the last is also the prompt, and each earlier one
// is repeated in a later note.
std::vector<AskedQuestion> questions_in_notes(const Ticket& ticket) {
  const Strings& notes = ticket.outputs.notes;
  std::vector<AskedQuestion> questions;
  for (std::size_t at = 0; at < notes.size(); ++at) {
    if (!notes[at].starts_with(own_note_prefix)) continue;
    std::string text = notes[at].substr(own_note_prefix.size());
    if (text == ticket.inputs.prompt || has(notes, text)) questions.push_back({std::move(text), at});
  }
  return questions;
}

// A question's stored place does not count the notes of runs, as other clones of a shared store lack those.
std::size_t place_among_all(const Strings& notes, std::int64_t shared_before) {
  std::size_t place = 0;
  while (place < notes.size() && (is_note_of_run(notes[place]) || shared_before-- > 0)) ++place;
  return place;
}

std::vector<AskedQuestion> questions_of(const Ticket& ticket) {
  std::vector<AskedQuestion> questions;
  for (const auto& each : field(ticket.source.context, questions_key)) {
    questions.push_back(
        {text_at(each, "text"), place_among_all(ticket.outputs.notes, to_count(number_at(each, "notes_before")))});
  }
  if (questions.empty()) questions = questions_in_notes(ticket);
  // planfile asks by setting only the prompt and the state.
  const std::string& prompt = ticket.inputs.prompt;
  if (ticket.execution.state == "waiting_input" && !prompt.empty() && prompt != ticket.description &&
      (questions.empty() || questions.back().text != prompt))
    questions.push_back({prompt, ticket.outputs.notes.size()});
  return questions;
}

void store_questions(Ticket& ticket, const std::vector<AskedQuestion>& questions) {
  Json list = Json::array();
  for (const auto& [text, notes_before] : questions) {
    const auto before = std::span(ticket.outputs.notes).first(notes_before);
    list.push_back({{"text", text}, {"notes_before", std::ranges::count_if(before, std::not_fn(is_note_of_run))}});
  }
  if (ticket.source.tool.empty()) ticket.source.tool = "human";
  ticket.source.context[questions_key] = std::move(list);
}

bool prompt_is_question(const Ticket& ticket) {
  const auto questions = questions_of(ticket);
  return !questions.empty() && questions.back().text == ticket.inputs.prompt;
}

std::string copy_hash(const std::string& prompt) { return sha256_hex(prompt).substr(0, 8); }

// An editor or another program may change the description and leave the copy. A task with no hash of the copy, as koru
// files one, has a title that was made from it.
bool prompt_is_outdated(const Ticket& ticket) {
  const std::string& prompt = ticket.inputs.prompt;
  if (ticket.source.context.contains(copy_hash_key))
    return text_at(ticket.source.context, copy_hash_key) == copy_hash(prompt);
  const bool is_task = ticket.source.tool == "koru-cli-nl" || ticket.source.tool == "koru-dashboard";
  return is_task && !prompt.starts_with(ticket.description) && ticket.name == title_from(prompt);
}

// Such as "KORU-GATE-AUTH {...}".
bool is_machine_note(const std::string& note) {
  static const Pattern marked(R"(^KORU-[A-Z][A-Z-]*\s)");
  return note.starts_with(own_note_prefix) || marked.found_in(note);
}

}  // namespace

std::string title_from(std::string_view text) { return shorten(first_line(text), longest_derived_title); }

std::string own_prompt(const Ticket& ticket) {
  if (prompt_is_question(ticket)) return text_at(ticket.source.context, displaced_prompt_key);
  const bool is_copy = trim(ticket.inputs.prompt) == trim(ticket.description) || prompt_is_outdated(ticket);
  return is_copy ? "" : ticket.inputs.prompt;
}

std::string request_of(const Ticket& ticket) {
  const std::string prompt(trim(own_prompt(ticket)));
  std::string description(trim(ticket.description));
  if (prompt.empty()) return description;
  return prompt.starts_with(description) ? prompt : description + "\n\n" + prompt;
}

Strings dialogue_of(const Ticket& ticket) {
  const Strings& notes = ticket.outputs.notes;
  const auto questions = questions_of(ticket);
  Strings dialogue;
  std::size_t next = 0;
  // Of several notes after a question, it is unknown which one answers it.
  const auto take_notes_until = [&](std::size_t end) {
    const bool follows_question = !dialogue.empty();
    Strings said;
    for (; next < end; ++next) {
      const bool repeats = std::ranges::count(questions, notes[next], &AskedQuestion::text) > 0;
      if (!repeats && !is_machine_note(notes[next])) said.push_back(notes[next]);
    }
    for (const auto& note : said)
      dialogue.push_back((follows_question && said.size() == 1 ? "Answer: " : "Note: ") + note);
  };
  for (const auto& [text, notes_before] : questions) {
    take_notes_until(notes_before);
    dialogue.push_back("Question: " + text);
  }
  take_notes_until(notes.size());
  return dialogue;
}

void copy_description_to_prompt(Ticket& ticket) {
  ticket.inputs.prompt = ticket.description;
  ticket.source.context[copy_hash_key] = copy_hash(ticket.description);
}

void set_title(Ticket& ticket, const std::string& title) {
  const std::string_view description = trim(ticket.description);
  const std::string_view line = first_line(description);
  const bool opens_with_title = !description.empty() && (line == ticket.name || title_from(line) == ticket.name);
  // A title that was shortened, and is only corrected, still stands for the whole line.
  const std::size_t cut = line != ticket.name && title.ends_with("...") ? 3 : 0;
  const std::size_t replaced = cut > 0 ? ticket.name.size() - cut : line.size();
  set_description(ticket, opens_with_title
                              ? title.substr(0, title.size() - cut) + std::string(description.substr(replaced))
                              : ticket.description);
  ticket.name = title;
}

void set_description(Ticket& ticket, const std::string& description) {
  const std::string prompt = own_prompt(ticket);
  const bool has_copy = prompt.empty() && !ticket.inputs.prompt.empty() && !prompt_is_question(ticket);
  const std::string old = ticket.description;
  if (!old.empty() && prompt.starts_with(old + "\n")) set_prompt(ticket, description + prompt.substr(old.size()));
  ticket.description = description;
  if (has_copy) copy_description_to_prompt(ticket);
}

void set_prompt(Ticket& ticket, const std::string& prompt) {
  if (!prompt_is_question(ticket)) {
    ticket.inputs.prompt = prompt;
    if (ticket.source.context.contains(copy_hash_key)) ticket.source.context[copy_hash_key] = "";
  } else if (prompt.empty()) {
    if (ticket.source.context.is_object()) ticket.source.context.erase(displaced_prompt_key);
  } else {
    ticket.source.context[displaced_prompt_key] = prompt;
  }
}

void put_question(Ticket& ticket, const std::string& question) {
  std::string prompt = own_prompt(ticket);
  if (ticket.description.empty()) std::swap(ticket.description, prompt);
  auto questions = questions_of(ticket);
  questions.push_back({question, ticket.outputs.notes.size()});
  store_questions(ticket, questions);
  ticket.inputs.prompt = question;
  set_prompt(ticket, prompt);
}

void add_note(Ticket& ticket, const std::string& note) {
  if (trim(note).empty()) return;
  if (const auto questions = questions_of(ticket); !questions.empty()) store_questions(ticket, questions);
  ticket.outputs.notes.push_back(note);
}

}  // namespace korun::tickets
