#include "ops/chat/orchestration.hpp"

#include "agent/llm/discovery.hpp"
#include "agent/model_query.hpp"
#include "ops/setup/setup.hpp"
#include "run/queue/filing.hpp"
#include "tickets/store/transaction.hpp"

namespace korun::ops {
namespace {

// A turn's own summary of it is cut short.
Result<std::string> last_reply_in(Chat& chat) {
  const chat::SavedConversation saved = TRY(chat.session().saved());
  for (const auto& event : saved.events | std::views::reverse) {
    if (const auto* message = event.as<events::ChatMessage>()) return message->text;
  }
  return "";
}

Result<agent::Plan> reformatted(Chat& chat, const std::string& reply, const Error& fault, const Context& context) {
  const config::Settings& settings = chat.project().settings;
  const auto named =
      settings.extractor_provider ? settings.extractor_provider : chat.session().provider_for(config::Mode::plan);
  const agent::ModelQuery extractor{TRY(llm::provider_for_task(named, context)), chat.session().settings(),
                                    chat.project().secrets()};
  const Context own = context.about("plan");
  own.progress("putting it into form");
  const auto text =
      extractor.ask(fmt::format("{}\n\nThat plan cannot be run, as {}. Write it again, and invent nothing.\n{}", reply,
                                fault.message, agent::plan_format()),
                    own);
  own.progress("");
  const auto plan = agent::read_plan(TRY(text));
  if (!plan) return fail("the planner gave no plan that can be run: {}. Try a narrower task.", plan.error().message);
  chat.say(agent::plan_as_markdown(*plan));
  return plan;
}

Result<Strings> file_plan(const tickets::Store& store, const std::string& task, const agent::Plan& plan) {
  std::vector<tickets::Ticket> tickets;
  for (const auto& step : plan.steps) {
    if (step.files.empty()) continue;
    const std::string text = fmt::format("{}\n\nThis is one step of: {}\n\n{}", step.text, task, plan.context);
    tickets.push_back(queue::lane_ticket(step.title, std::string(trim(text)), "korun-plan"));
    tickets.back().files = step.files;
  }
  Strings ids;
  TRY(store.transact([&](tickets::Transaction& transaction) -> Result<> {
    for (const auto& ticket : TRY(transaction.create(tickets))) ids.push_back(ticket.id);
    Strings by_step;
    auto id = ids.begin();
    for (const auto& step : plan.steps) by_step.push_back(step.files.empty() ? "" : *id++);
    for (std::size_t place = 0; place < by_step.size(); ++place) {
      if (by_step[place].empty()) continue;
      Strings blockers;
      for (auto needed = plan.steps[place].after; !needed.empty();) {
        const std::size_t other = needed.back();
        needed.pop_back();
        if (by_step[other].empty()) append(needed, plan.steps[other].after);
        if (!by_step[other].empty() && !has(blockers, by_step[other])) blockers.push_back(by_step[other]);
      }
      TRY(transaction.update(by_step[place], [&](tickets::Ticket& ticket) -> Result<> {
        ticket.blocked_by = blockers;
        return {};
      }));
    }
    return {};
  }));
  return ids;
}

}  // namespace

Result<agent::Plan> plan_in_chat(Chat& chat, const std::string& prompt, const std::string& attachments,
                                 const Context& context) {
  const chat::TurnResult turn =
      TRY(chat.take_turn({.concern = {.task = prompt},
                          .mode = config::Mode::plan,
                          .attachments = fmt::format("{}\n\n{}", attachments, agent::plan_format())},
                         context));
  if (!turn.end.finished || !turn.end.question.empty()) return fail("there is no plan yet");
  const std::string reply = TRY(last_reply_in(chat));
  const auto plan = agent::read_plan(reply);
  return plan ? plan : reformatted(chat, reply, plan.error(), context);
}

bool user_agrees(Chat& chat, const std::string& question) {
  const auto answer = chat.ask({.text = question, .choices = {"No", "Yes"}, .keys = "ny"});
  return answer && answer->choice == 1;
}

Result<> require_tickets(Chat& chat, const Context& context) {
  if (!chat.project().store.initialised()) {
    if (!user_agrees(chat, "This needs tickets, and the project has none. Set it up, as `korun --init` does?"))
      return fail("no ticket was filed");
    TRY(initialise_project(chat.caller(context), {}));
  }
  chat.project().start_journal();
  return {};
}

Result<> orchestrate(Chat& chat, const std::string& task, const Context& context) {
  if (task.empty()) return fail(Fault::bad_input, "say what to do, as in: /orchestrate Add CSV export");
  for (std::string prompt = task;;) {
    const agent::Plan plan = TRY(plan_in_chat(chat, prompt, "", context));
    const auto answer =
        chat.ask({.text = fmt::format("The plan has {}.", count_of(plan.steps.size(), "step")),
                  .choices = {"Run it", "Run it, and ask before each step", "File it as tickets", "Cancel"},
                  .free_text = "Say what to change",
                  .keys = "yetn"});
    if (!answer || answer->choice == 3) break;
    if (!answer->choice) {
      prompt = "Revise the plan, and write all of it again: " + answer->text;
      continue;
    }
    if (answer->choice != 2) return execute_plan(chat, task, plan, answer->choice == 1, context);
    TRY(require_tickets(chat, context));
    const Strings ids = TRY(file_plan(chat.project().store, chat.project().secrets().mask(task), plan));
    journal::emit_remark(
        context,
        journal::labelled(Tone::good, "✓", fmt::format("Filed {}. `korun auto` works them.", join(ids, ", "))));
    return {};
  }
  journal::emit_remark(context, journal::labelled(Tone::dim, "Nothing was changed."));
  return {};
}

}  // namespace korun::ops
