#pragma once

#include <string>
#include <vector>

namespace korun::cli {

// A command or a section of the settings, with its terms.
struct ReferenceEntry {
  std::string title;
  std::string text;
  std::vector<std::pair<std::string, std::string>> terms;
};

}  // namespace korun::cli
