#include "ops/chat/loops.hpp"

#include "config/state_folder.hpp"
#include "ops/chat/goals.hpp"
#include "ops/chat/orchestration.hpp"
#include "tickets/store/transaction.hpp"
#include "util/core/hash.hpp"
#include "util/core/schedule.hpp"
#include "util/os/record.hpp"

namespace korun::ops {
namespace {

constexpr int loops_version = 1;
constexpr std::size_t most_loops = 50;

struct ChatLoop {
  std::string id;
  std::string schedule;
  std::string text;
  bool once = false;
  Time next;
};

using ChatLoops = std::vector<ChatLoop>;

Result<ChatLoops> read_loops(const Path& state) {
  const Json record = TRY(read_record(state / "loops.json", loops_version));
  ChatLoops loops;
  for (const auto& each : field(record, "loops")) {
    loops.push_back({text_at(each, "id"), text_at(each, "schedule"), text_at(each, "text"), field(each, "once") == true,
                     Time(from_seconds(number_at(each, "next")))});
  }
  return loops;
}

// Other chats may share them, so they are read again under a lock. Leaves the soonest scheduled.
Result<ChatLoops> change_loops(Chat& chat, const std::function<Result<>(ChatLoops&)>& change) {
  const Path state = TRY(config::make_state_folder(chat.project().folder));
  const FileLock lock = TRY(FileLock::acquire(state / "loops.lock"));
  ChatLoops loops = TRY(read_loops(state));
  TRY(change(loops));
  Json list = Json::array();
  for (const auto& [id, schedule, text, once, next] : loops) {
    const double seconds = to_seconds(std::chrono::duration_cast<Duration>(next.time_since_epoch()));
    list.push_back({{"id", id}, {"schedule", schedule}, {"text", text}, {"once", once}, {"next", seconds}});
  }
  TRY(write_record(state / "loops.json", loops_version, {{"loops", list}}));
  const auto soonest = std::ranges::min_element(loops, {}, &ChatLoop::next);
  chat.schedule(loops.empty() ? std::nullopt : std::optional(ScheduledLine{"/loop due", soonest->next}));
  return loops;
}

Remark loop_remark(const ChatLoop& loop) {
  const auto wait = std::max(std::chrono::duration_cast<Duration>(loop.next - now()), Duration());
  return journal::labelled(Tone::strong, "loop " + loop.id,
                           journal::one_line(fmt::format("{}{}, next in {}: {}", loop.once ? "once at " : "",
                                                         loop.schedule, format_duration(wait), loop.text)));
}

// A ticket that an earlier round left unfinished stands for this one, so a failing loop spends nothing more.
Result<> run_loop_once(Chat& chat, const ChatLoop& loop, const Context& context) {
  if (loop.text.starts_with('/') || loop.text.starts_with('!')) return chat.perform(loop.text, context);
  const tickets::Store& store = chat.project().store;
  const std::string queue = "loop-" + loop.id;
  auto ticket = TRY(unfinished_in(store, queue));
  if (ticket && ticket->status != tickets::Status::open) {
    journal::emit_remark(
        context, journal::labelled(Tone::caution, "Skipped:",
                                   fmt::format("{} is still {}", ticket->id, tickets::name_of(ticket->status))));
    return {};
  }
  if (!ticket) ticket = TRY(store.create(TRY(goal_from(loop.text, queue, chat.project().secrets()))));
  TRY(work_queue_in_chat(chat, queue, context));
  // A check that passes every ten minutes would fill the store.
  return store.transact([&](tickets::Transaction& transaction) -> Result<> {
    const tickets::Ticket worked = TRY(transaction.get(ticket->id));
    if (worked.status == tickets::Status::done && tickets::WorkHistory::of(worked).attempts.empty())
      TRY(transaction.remove(worked.id));
    return {};
  });
}

// One at a time: the face comes back at once if another is due too.
Result<> run_due_loop(Chat& chat, const Context& context) {
  std::optional<ChatLoop> due;
  TRY(change_loops(chat, [&](ChatLoops& loops) -> Result<> {
    const auto soonest = std::ranges::min_element(loops, {}, &ChatLoop::next);
    if (loops.empty() || soonest->next > now()) return {};
    due = *soonest;
    soonest->next = TRY(next_time_of(due->schedule, now()));
    if (due->once) loops.erase(soonest);
    return {};
  }));
  if (!due) return {};
  journal::emit_remark(context, journal::labelled(Tone::strong, "loop " + due->id, journal::one_line(due->text)));
  return run_loop_once(chat, *due, context);
}

Result<> add_loop(Chat& chat, const std::string& arguments, const Context& context) {
  static const Pattern form(
      R"((?s)^(once +)?(?:(?:@every +)?(\d[\ddhms]*[dhms])|((?:[\d*][\d*,/-]* +){4}[\d*][\d*,/-]*))\s+(.+))");
  static const Pattern spaces(" +");
  const auto found = form.find(arguments);
  if (!found)
    return fail(Fault::bad_input, "give a time and a task, as in: /loop 10m Keep the tests green --verify 'make test'");
  ChatLoop loop{random_hex(2),
                (*found)[2].empty() ? spaces.replace_all((*found)[3], " ") : "@every " + std::string((*found)[2]),
                chat.project().secrets().mask(std::string((*found)[4])), !(*found)[1].empty()};
  loop.next = TRY(next_time_of(loop.schedule, now()));
  if (loop.text.starts_with("/loop")) return fail(Fault::bad_input, "a loop cannot run /loop");
  if (!loop.text.starts_with('/') && !loop.text.starts_with('!')) {
    TRY(goal_from(loop.text, "", {}));
    TRY(require_tickets(chat, context));
  }
  TRY(change_loops(chat, [&](ChatLoops& loops) -> Result<> {
    if (loops.size() == most_loops) return fail(Fault::bad_input, "there are {} loops already; delete one", most_loops);
    while (std::ranges::count(loops, loop.id, &ChatLoop::id) > 0) loop.id = random_hex(2);
    loops.push_back(loop);
    return {};
  }));
  journal::emit_remark(context, loop_remark(loop));
  return {};
}

}  // namespace

Result<> loop_command(Chat& chat, const std::string& arguments, const Context& context) {
  if (arguments == "due") return run_due_loop(chat, context);
  const bool deletes = arguments.starts_with("delete ");
  if (!deletes && !arguments.empty() && arguments != "list") return add_loop(chat, arguments, context);
  const ChatLoops left = TRY(change_loops(chat, [&](ChatLoops& loops) -> Result<> {
    const auto is_named = [&](const ChatLoop& loop) { return loop.id == trim(std::string_view(arguments).substr(7)); };
    if (deletes && std::erase_if(loops, is_named) == 0)
      return fail(Fault::missing, "there is no such loop; /loop lists them");
    return {};
  }));
  for (const auto& loop : left) journal::emit_remark(context, loop_remark(loop));
  if (left.empty()) journal::emit_remark(context, journal::labelled(Tone::dim, "No loop is set."));
  return {};
}

Result<> resume_loops(Chat& chat) {
  if (TRY(read_loops(config::state_folder_of(chat.project().folder))).empty()) return {};
  const ChatLoops set = TRY(change_loops(chat, [](ChatLoops& loops) -> Result<> {
    std::erase_if(loops, [](const ChatLoop& loop) { return loop.once && loop.next < now(); });
    for (auto& loop : loops) {
      if (loop.next < now()) loop.next = TRY(next_time_of(loop.schedule, now()));
    }
    return {};
  }));
  for (const auto& loop : set) journal::emit_remark(chat.project().context, loop_remark(loop));
  return {};
}

}  // namespace korun::ops
