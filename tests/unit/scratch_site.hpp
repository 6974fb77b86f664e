#pragma once

#include <gtest/gtest.h>

#include "util/os/walk.hpp"
#include "workspace/site.hpp"
#include "workspace/tree.hpp"

namespace korun {

using FileMap = std::map<std::string, std::string>;

// A real repository with a state folder beside it.
struct ScratchSite {
  Path top = Path(testing::TempDir()) / ("korun-" + random_hex(8));
  workspace::Site site{{top / "project", top / "project", "", top / "project/.git", top / "project/.git"},
                       top,
                       workspace::ObjectStore(top / "store")};

  ScratchSite() {
    make_folders(site.repository.root).value();
    site.objects.prepare().value();
    git({"init", "-q"});
  }
  ScratchSite(const ScratchSite&) = delete;
  ~ScratchSite() { std::ignore = remove_tree(top); }

  std::string git(const Strings& arguments) const {
    const Environment alone = {{"HOME", top}, {"XDG_CONFIG_HOME", top}, {"GIT_CONFIG_NOSYSTEM", "1"}};
    return workspace::ask_git(site.repository.root, {arguments, "", alone}, {}).value();
  }

  workspace::Tree store(const FileMap& files) const {
    std::vector<workspace::Entry> entries;
    for (const auto& [path, text] : files)
      entries.push_back({path, {FileMode::plain, site.objects.put("blob", text).value()}});
    return workspace::Tree::make(site.objects, entries, {}).value();
  }
};

inline void fill_folder(const Path& folder, const FileMap& files) {
  for (const auto& name : names_in(folder)) {
    if (name != ".git") remove_tree(folder / name).value();
  }
  for (const auto& [path, text] : files) write_file(folder / path, text, Durability::cached).value();
}

inline FileMap files_in(const Path& folder) {
  FileMap files;
  const Walked walked = walk(folder, [](const std::string& path) { return !path.starts_with('.'); }).value();
  for (const auto& file : walked.files) files[file.path] = read_file(folder / file.path).value();
  return files;
}

}  // namespace korun
