#pragma once

#include "gates/gate.hpp"
#include "gates/report.hpp"

namespace korun {

// A Markdown code block that `text` cannot close.
std::string fenced(std::string_view text, std::string_view language = "");

// A few thousand bytes of Markdown: the lines that the failures point at, the definitions that those lines call in the
// files next to them, and the start of the files that the ticket names.
std::string excerpts(const Checks& checks, const ProjectFiles& files, const std::vector<const Item*>& failures,
                     const Strings& named_files, const Globs& forbidden);

}  // namespace korun
