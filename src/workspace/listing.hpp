#pragma once

#include "util/os/walk.hpp"
#include "workspace/site.hpp"

namespace korun::workspace {

// What is in the checkout, apart from korun's own files. Paths start at the repository's root.
struct Listing {
  // Sorted: the tracked, and the untracked that are not ignored, with those of submodules and nested repositories.
  std::vector<Walked::File> files;
  // What lies beside those. An untracked .env counts as ignored.
  std::vector<Walked::File> ignored_files;
  Strings ignored_folders;
};

Result<Listing> list_checkout(const Site& site, const Scope& scope);

bool is_dotenv(std::string_view path);

}  // namespace korun::workspace
