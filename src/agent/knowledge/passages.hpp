#pragma once

#include "agent/knowledge/knowledge_files.hpp"

namespace korun::knowledge {

// A piece of a document, which is what a search finds.
struct Passage {
  std::string source;
  std::string heading;  // the last one before it
  std::string text;
  std::size_t first_line = 1;
  std::size_t last_line = 1;

  std::string title() const { return heading.empty() ? source : source + ": " + heading; }
};

constexpr std::size_t largest_passage = 2000;

// Every line that is not blank is in one. They end where the text itself suggests it, at a heading or a paragraph, so
// that an edit changes only those near it. One that a limit cuts short shares up to `overlap` lines with the next.
std::vector<Passage> split_into_passages(const Document& document, std::size_t most_lines, std::size_t overlap);

// For a prompt: those that fit in `limit` bytes, each under its place.
std::string passages_text(const std::vector<Passage>& passages, std::size_t limit);

}  // namespace korun::knowledge
