#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::config {

// The settings files, checked and merged so that later ones override earlier ones.
struct MergedFiles {
  Json all = Json::object();
  Json users = Json::object();      // the user's own files alone
  Json sensitive = Json::object();  // as Settings::sensitive
  Strings notices;
};

// `config_file`, unless it is empty, is read in place of KodRun's files.
Result<MergedFiles> merge_settings_files(const Path& project, const std::string& config_file);

}  // namespace korun::config
