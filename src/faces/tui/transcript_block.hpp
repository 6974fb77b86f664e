#pragma once

#include "faces/tui/cells.hpp"

namespace korun::tui {

// One thing that was said or done. A long one is several, so that showing its end never costs all of it.
struct TranscriptBlock {
  enum class Kind { prompt, prose, remarks, call, edit, diff, output };

  Kind kind = Kind::remarks;
  std::string text;   // of a call, its result
  std::string title;  // a call's summary, or whose prose it is
  std::string fence;  // as in MarkdownCut
  std::vector<Remark> remarks;
  std::optional<bool> succeeded;  // of a call that has ended
  bool is_detail = false;         // shown only in the full transcript
  bool after_gap = false;

  // Tools' results and edits are cut short unless it is `full`.
  StyledLines lines(int width, bool full) const;
};

}  // namespace korun::tui
