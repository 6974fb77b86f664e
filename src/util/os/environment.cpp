#include "util/os/environment.hpp"

#include <pwd.h>
#include <unistd.h>

namespace korun {

const Environment& own_environment() {
  static const Environment environment = [] {
    Environment all;
    for (char** each = environ; *each != nullptr; ++each) {
      const std::string_view entry = *each;
      const auto equals = entry.find('=');
      if (equals != std::string_view::npos) all.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
    return all;
  }();
  return environment;
}

std::string variable(const std::string& name) {
  const auto found = own_environment().find(name);
  return found == own_environment().end() ? "" : found->second;
}

Path home_folder() {
  static const Path home = [] {
    if (!variable("HOME").empty()) return real_path(variable("HOME"));
    const passwd* user = getpwuid(getuid());
    return Path(user != nullptr ? user->pw_dir : "/nonexistent");
  }();
  return home;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::optional<Path> find_program(const std::string& name, std::string_view search_path) {
  if (name.contains('/')) return name;
  for (const auto folder : split(search_path, ':')) {
    // A relative entry would let the current folder, which may be a stranger's clone, supply the program.
    Path candidate = Path(folder) / name;
    if (candidate.is_absolute() && access(candidate.c_str(), X_OK) == 0 && !is_folder(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace korun
