#include "config/places.hpp"

#include "util/os/environment.hpp"

namespace korun::config {
namespace {

Path xdg_folder(const std::string& name, const Path& usual) {
  const Path set = variable(name);
  return real_path((set.is_absolute() ? set : home_folder() / usual) / "korun");
}

}  // namespace

Path user_config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
Path user_state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }
Path user_cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }
Path users_settings_file() { return user_config_folder() / "config.yaml"; }

}  // namespace korun::config
