#include "ops/runs/kill_switch.hpp"

#include "util/core/time.hpp"
#include "util/os/path_events.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::ops {

Path kill_switch_file() {
  const auto folder_in = [](const std::string& name) {
    const std::string given(trim(variable(name)));
    return given.starts_with("~/") ? home_folder() / given.substr(2) : Path(given);
  };
  if (const Path folder = folder_in("KORU_GLOBAL_CONTROL_DIR"); !folder.empty()) return folder / "killswitch";
  const Path config = folder_in("XDG_CONFIG_HOME");
  return (config.empty() ? home_folder() / ".config" : config) / "koru/killswitch";
}

Json kill_switch_record() {
  const Json record = parse_json(read_file(kill_switch_file(), 65536).value_or(""), "").value_or(Json());
  return record.is_object() ? record : Json::object();
}

Result<> require_switched_on() {
  if (switch_variable("KORU_GLOBAL_DISABLE", false)) return fail("KORU_GLOBAL_DISABLE is set. Unset it to go on.");
  if (!path_exists(kill_switch_file())) return {};
  const Json record = kill_switch_record();
  const std::string since = text_at(record, "disabled_at").substr(0, 10);
  const std::string reason = text_at(record, "reason");
  return fail("work is switched off on this machine{}{}. `korun on` switches it on.",
              since.empty() ? "" : " since " + since, reason.empty() ? "" : " (" + shorten(reason, 300) + ")");
}

Result<> set_kill_switch(const std::string& reason) {
  const Json record = {
      {"disabled_at", iso_time(now())}, {"reason", reason}, {"host", host_name()}, {"user", variable("USER")}};
  return write_file(kill_switch_file(), dump_json(record, 2) + "\n");
}

Result<> clear_kill_switch() { return remove_tree(kill_switch_file()); }

KillSwitchWatch::KillSwitchWatch(const std::stop_token& stop)
    : forward_(stop, [this] { source_.request_stop(); }), watcher_([this](const std::stop_token& ended) {
        for (PathEvents events; !ended.stop_requested(); events.wait(std::chrono::minutes(1), ended)) {
          // The switch's folder may still have to be made.
          const Path folder = kill_switch_file().parent_path();
          for (const Path& each : {folder.parent_path().parent_path(), folder.parent_path(), folder}) events.add(each);
          if (!require_switched_on()) source_.request_stop();
        }
      }) {}

}  // namespace korun::ops
