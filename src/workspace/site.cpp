#include "workspace/site.hpp"

namespace korun::workspace {

bool is_own_file(const Repository& repository, std::string_view path) {
  const auto is_under = [&](std::string_view name) {
    return path.starts_with(name) && (path.size() == name.size() || path[name.size()] == '/');
  };
  if (is_under(staging_folder_name)) return true;
  if (!path.starts_with(repository.prefix)) return false;
  path.remove_prefix(repository.prefix.size());
  return is_under(".planfile") || is_under(".koru") || is_under("koru.yaml") || is_under(".kodrun/kodrun.yaml") ||
         is_under(".kodrun.yaml");
}

}  // namespace korun::workspace
