#pragma once

#include "domain/report.hpp"
#include "project/checks.hpp"

namespace korun::lanes {

bool is_product_code(const project::Checks& checks, std::string_view path);
// Product code that is named like the file, that the file imports, or that shares its folder.
Strings neighbours_of(const std::string& path, const project::Checks& checks, const workspace::ProjectFiles& files);

// A Markdown code block that `text` cannot close.
std::string fenced(std::string_view text, std::string_view language = "");

struct Excerpt {
  std::string path;
  std::string text;  // Markdown, which names the file
};

// A few thousand bytes: the lines that the failures point at, the definitions that those lines call in the
// files next to them, and the start of the files that the ticket names.
std::vector<Excerpt> excerpts(const project::Checks& checks, const workspace::ProjectFiles& files,
                              const std::vector<const Item*>& failures, const Strings& named_files,
                              const Globs& forbidden);

}  // namespace korun::lanes
