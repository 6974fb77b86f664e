#include "faces/tui/screen_chat.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <condition_variable>

#include "config/state_folder.hpp"
#include "faces/tui/chat_view.hpp"
#include "faces/tui/screen.hpp"
#include "util/core/deadline.hpp"

namespace korun::tui {
namespace {

constexpr Duration between_frames{16};
constexpr Duration between_spinner_frames{100};

// How other threads reach the view, which belongs to the one that draws.
class ViewMailbox {
 public:
  using Letter = std::function<void(ChatView&)>;

  const Fd& bell() const { return bell_; }
  void ring() const { eventfd_write(bell_.get(), 1); }

  void post(Letter letter) {
    const std::scoped_lock lock(mutex_);
    if (letters_.empty()) ring();
    letters_.push_back(std::move(letter));
  }

  void deliver(ChatView& view) {
    std::unique_lock lock(mutex_);
    eventfd_t rings = 0;
    eventfd_read(bell_.get(), &rings);
    const auto letters = std::exchange(letters_, {});
    lock.unlock();
    for (const auto& letter : letters) letter(view);
  }

  std::optional<ops::UserAnswer> ask(const ops::UserQuestion& question, const std::stop_token& stop) {
    const auto given = std::make_shared<std::optional<std::optional<ops::UserAnswer>>>();
    const ChatView::Reply reply = [this, given](std::optional<ops::UserAnswer> answer) {
      const std::scoped_lock lock(mutex_);
      given->emplace(std::move(answer));
      answered_.notify_all();
    };
    post([question, reply](ChatView& view) { view.ask(question, reply); });
    std::unique_lock lock(mutex_);
    if (answered_.wait(lock, stop, [&] { return given->has_value(); })) return **given;
    lock.unlock();
    post(&ChatView::withdraw_question);
    return std::nullopt;
  }

 private:
  Fd bell_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::mutex mutex_;
  std::condition_variable_any answered_;
  std::vector<Letter> letters_;
};

// One thread for all of a chat's work, since connections to the model are kept by thread.
class ChatWorker {
 public:
  using Job = std::function<void(const std::stop_token&)>;

  ChatWorker() : thread_(std::bind_front(&ChatWorker::serve, this)) {}
  ChatWorker(const ChatWorker&) = delete;
  ~ChatWorker() { interrupt(); }

  // The last job must have ended.
  void start(Job job) {
    const std::scoped_lock lock(mutex_);
    job_ = [job = std::move(job), stop = (stop_ = {}).get_token()] { job(stop); };
    waiting_.notify_one();
  }

  void interrupt() { stop_.request_stop(); }

 private:
  void serve(const std::stop_token& closing) {
    for (std::unique_lock lock(mutex_); waiting_.wait(lock, closing, [this] { return job_ != nullptr; }); lock.lock()) {
      const auto job = std::exchange(job_, nullptr);
      lock.unlock();
      job();
    }
  }

  std::mutex mutex_;  // guards `job_`
  std::condition_variable_any waiting_;
  std::function<void()> job_;
  std::stop_source stop_;
  std::jthread thread_;
};

// Waits for keys, letters and time, and draws what they change.
class ScreenLoop {
 public:
  ScreenLoop(ops::Chat& chat, ViewMailbox& mailbox, ChatWorker& worker, FullScreen& screen, bool verbose)
      : chat_(chat), mailbox_(mailbox), worker_(worker), screen_(screen), view_(chat, verbose) {}

  void run(const std::stop_token& stop) {
    const std::stop_callback when_stopped(stop, [this] { mailbox_.ring(); });
    while (!leaving_) {
      mailbox_.deliver(view_);
      // Only now, since delivering silences the bell that a stop has rung.
      if (stop.stop_requested() || (!view_.is_working() && chat_.has_ended())) return;
      if (!view_.is_working()) start_work();
      draw();
      await_change();
    }
  }

 private:
  void start_work() {
    const auto due = chat_.scheduled();
    const auto line = view_.take_line();
    if (!line && (!due || now() < due->at)) return;
    view_.begin_work();
    worker_.start([&chat = chat_, &mailbox = mailbox_, line](const std::stop_token& stop) {
      if (line) chat.submit(*line, stop);
      if (!line) chat.submit_scheduled(stop);
      mailbox.post(&ChatView::end_work);
    });
  }

  void draw() {
    const auto [width, height] = screen_.size();
    screen_.draw(view_.frame(width, height));
    screen_.report_wheel(view_.wants_wheel());
  }

  // -1 if nothing will change by itself.
  int milliseconds_to_wait() const {
    if (view_.is_moving()) return static_cast<int>(between_spinner_frames.count());
    const auto due = view_.is_working() ? std::nullopt : chat_.scheduled();
    return milliseconds_until(due ? std::optional(due->at) : std::nullopt);
  }

  // A key is drawn at once; letters wait until a frame's time has passed.
  void await_change() {
    std::array<pollfd, 2> watched = {{{STDIN_FILENO, POLLIN, 0}, {mailbox_.bell().get(), POLLIN, 0}}};
    const Stopwatch since_frame;
    if (poll(watched.data(), watched.size(), milliseconds_to_wait()) > 0 && watched[0].revents == 0)
      poll(watched.data(), 1, static_cast<int>(std::max(between_frames - since_frame.elapsed(), Duration()).count()));
    if (watched[0].revents != 0) read_keys();
  }

  void read_keys() {
    std::array<char, 65536> bytes{};
    for (pollfd input{STDIN_FILENO, POLLIN, 0};;) {
      const ssize_t count = TEMP_FAILURE_RETRY(read(STDIN_FILENO, bytes.data(), bytes.size()));
      leaving_ = count <= 0;
      if (leaving_) return;
      press(keys_.feed({bytes.data(), static_cast<std::size_t>(count)}));
      const auto patience = keys_.patience();
      if (!patience || leaving_) return;
      if (TEMP_FAILURE_RETRY(poll(&input, 1, static_cast<int>(patience->count()))) <= 0) return press(keys_.give_up());
    }
  }

  void press(const std::vector<Keystroke>& keys) {
    using enum ChatView::Wish;
    for (const auto& key : keys) {
      const ChatView::Wish wish = view_.press(key);
      if (wish == interrupt) worker_.interrupt();
      if (wish == suspend) screen_.suspend();
      if (wish == repaint) screen_.forget();
      leaving_ = leaving_ || wish == leave;
    }
  }

  ops::Chat& chat_;
  ViewMailbox& mailbox_;
  ChatWorker& worker_;
  FullScreen& screen_;
  ChatView view_;
  KeyDecoder keys_;
  bool leaving_ = false;
};

}  // namespace

Result<std::string> run_screen_chat(project::Caller caller, ops::ChatSetup setup, bool verbose) {
  ViewMailbox mailbox;
  caller.sink = [&](const Event& event) {
    if (!event.is<events::ControlCommand>()) mailbox.post([event](ChatView& view) { view.show(event); });
  };
  setup.ask = std::bind_front(&ViewMailbox::ask, &mailbox);
  setup.keys = chat_view_keys();
  const auto chat = TRY(ops::Chat::open(caller, std::move(setup)));
  {
    // The terminal is given back first, however long the work takes to stop.
    ChatWorker worker;
    const auto screen = TRY(FullScreen::open(mailbox.bell()));
    ScreenLoop(*chat, mailbox, worker, *screen, verbose).run(caller.stop);
  }
  if (caller.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  const std::string name = chat->session().conversation_name();
  return has(chat::saved_conversations(config::state_folder_of(chat->project().folder)), name) ? name : "";
}

}  // namespace korun::tui
