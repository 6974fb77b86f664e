#include "run/lanes/login_copy.hpp"

#include <sys/stat.h>

#include <future>

#include "util/core/pattern.hpp"
#include "util/os/confined.hpp"

namespace korun::lanes {
namespace {

constexpr std::size_t largest_login_file = std::size_t{16} << 20U;

}  // namespace

Result<std::unique_ptr<LoginCopy>> LoginCopy::make(const Json& folders, const Path& place) {
  auto login = std::make_unique<LoginCopy>(place);
  if (!folders.empty()) TRY(login->start_remover(folders));
  TRY(make_folders(place));
  if (chmod(place.c_str(), S_IRWXU) != 0) return fail_errno("protect", place);
  for (const auto& folder : folders) TRY(login->add_folder(folder));
  return login;
}

LoginCopy::~LoginCopy() {
  remover_ = {};
  std::ignore = remove_tree(place_);
}

// A shell waits to be ended, which its keeper does even if korun is killed, and then removes the copy.
Result<> LoginCopy::start_remover(const Json& folders) {
  Command command{
      .argv = {"sh", "-c", R"(trap 'rm -rf -- "$@"; exit' TERM; echo; while :; do sleep 3600 & wait; done)", "sh"},
      .cwd = "/",
      .environment = {{"PATH", "/usr/bin:/bin:" + variable("PATH")}},
      .timeout = Duration::max()};
  // It has half a second, so the keys go before whatever else the agent has written there.
  for (const auto& folder : folders) {
    for (const char* kind : {"credentials", "settings"}) {
      for (const auto& name : strings_at(folder, kind))
        command.argv.push_back(place_ / text_at(folder, "folder") / name);
    }
  }
  command.argv.push_back(place_);
  std::promise<bool> started;
  auto is_waiting = started.get_future();
  remover_ = std::jthread([command, started = std::move(started)](const std::stop_token& stop) mutable {
    std::once_flag once;
    command.on_output = [&](std::string_view) { std::call_once(once, [&] { started.set_value(true); }); };
    std::ignore = run_process(command, {stop});
    std::call_once(once, [&] { started.set_value(false); });
  });
  if (!is_waiting.get()) return fail("cannot start the shell that removes the copy of the agent's login");
  return {};
}

Result<> LoginCopy::add_folder(const Json& folder) {
  const Path inner = text_at(folder, "folder");
  const std::string moved = variable(text_at(folder, "variable"));
  const Path real = moved.empty() ? home_folder() / inner : Path(moved) / text_at(folder, "below");
  const auto show = [&](const Path& path) {
    mounts_.push_back({workspace::Mount::Kind::writable, place_ / path, home_folder() / path});
  };
  TRY(make_folders(place_ / inner));
  if (!inner.empty()) show(inner);
  for (const char* kind : {"settings", "credentials"}) {
    for (const auto& name : strings_at(folder, kind)) {
      if (is_folder(real / name)) {
        mounts_.push_back({workspace::Mount::Kind::read_only, real / name, home_folder() / inner / name});
        continue;
      }
      const auto text = TRY(read_file_if_present(real / name, largest_login_file));
      if (!text) continue;
      TRY(write_file(place_ / inner / name, *text, Durability::cached));
      note_keys(*text);
      if (inner.empty()) show(name);
      if (kind == std::string_view("credentials")) credentials_.push_back({real / name, inner / name, *text});
    }
  }
  return {};
}

void LoginCopy::note_keys(std::string_view text) {
  static const Pattern named_like_one(
      R"re((?i)(?:key|token|secret|access|refresh)["']?\s*[:=]\s*["']?([\w+/=.~-]{16,}))re");
  for (const auto& found : named_like_one.find_all(text)) keys_.emplace(found[1]);
}

void LoginCopy::add_keys_to(Secrets& secrets) const {
  for (const auto& key : keys_) secrets.add(key);
}

Result<> LoginCopy::sync() {
  // The agent may have put links in it.
  const ConfinedFolder copy = TRY(ConfinedFolder::open(place_));
  const auto is_whole = [](const std::string& text) { return !parse_json(text, "").value_or(Json()).empty(); };
  for (auto& each : credentials_) {
    const std::string users = read_file(each.real, largest_login_file).value_or("");
    const std::string agents = copy.read(each.copy, largest_login_file).value_or("");
    if (users != each.agreed && is_whole(users)) {
      TRY(copy.write(each.copy, each.agreed = users));
    } else if (users == each.agreed && agents != each.agreed && is_whole(agents)) {
      TRY(write_file(each.real, each.agreed = agents));
    }
    note_keys(each.agreed);
  }
  return {};
}

}  // namespace korun::lanes
