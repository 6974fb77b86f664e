#include "ide/routing.hpp"

#include <unistd.h>

#include "ide/ide_table.hpp"
#include "ide/unix_socket.hpp"
#include "util/core/pattern.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::ide {
namespace {

std::optional<Path> chosen_socket(const std::string& flag) {
  const std::string path = flag.empty() ? std::string(trim(variable("KORU_AUTOPILOT_SOCKET"))) : flag;
  if (!path.empty()) return real_path(path.starts_with("~/") ? home_folder() / path.substr(2) : Path(path));
  const std::string instance(trim(variable("KORU_AUTOPILOT_INSTANCE")));
  if (instance.empty() || lower(instance) == "auto") return std::nullopt;
  return socket_of_instance(instance);
}

}  // namespace

Result<IdeRoute> route_to_ide(const std::string& flag) {
  const std::string asked = TRY(ide_id(flag));
  const bool has_no_screen = switch_variable("KORU_HEADLESS", false) ||
                             lower(trim(variable("KORU_IDE_MODE"))) == "headless" ||
                             (!variable("SSH_CONNECTION").empty() && variable("DISPLAY").empty());
  if (has_no_screen && !switch_variable("KORU_HEADLESS_ALLOW_AUTOPILOT", false)) return IdeRoute{.headless = true};
  for (const auto& name : {variable("KORU_AUTOPILOT_IDE"), asked, variable("KORU_AUTOPILOT_INSTANCE")}) {
    if (const IdeRow* row = find_ide(name)) return IdeRoute{row->id};
  }
  return IdeRoute();
}

Path runtime_file(const std::string& name) {
  const std::string folder = variable("XDG_RUNTIME_DIR");
  return Path(folder.empty() ? "/tmp" : folder) / name;
}

Path socket_of_instance(std::string_view instance) {
  static const Pattern start(R"(^(?:[^\x80-\xBF][\x80-\xBF]*){0,64})");
  static const Pattern odd(R"([^\w\x80-\xFF-])");
  static const Pattern outer_dashes("^-+|-+$");
  std::string name = "koru-autopilot";
  if (!instance.empty()) {
    const std::string slug = outer_dashes.replace_all(odd.replace_all(start.find(instance)->front(), "-"), "");
    name += "-" + (slug.empty() ? "instance" : slug);
  }
  if (variable("XDG_RUNTIME_DIR").empty()) name += fmt::format("-{}", getuid());
  return runtime_file(name + ".sock");
}

Path named_socket(const std::string& flag, const std::string& ide) {
  return chosen_socket(flag).value_or(socket_of_instance(ide == "auto" ? "" : ide));
}

Path socket_to_call(const std::string& flag, const std::string& ide) {
  Path named = named_socket(flag, ide);
  if (chosen_socket(flag) || is_listened_to(named)) return named;
  std::vector<Path> others = {socket_of_instance("")};
  for (const auto& row : all_ides()) {
    if (ide == "auto") others.push_back(socket_of_instance(row.id));
  }
  std::erase_if(others, std::not_fn(is_listened_to));
  return others.size() == 1 ? others.front() : named;
}

}  // namespace korun::ide
