#pragma once

#include "util/os/files.hpp"

namespace korun::config {

Path user_config_folder();
Path user_state_folder();
Path user_cache_folder();
Path users_settings_file();

}  // namespace korun::config
