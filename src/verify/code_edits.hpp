#pragma once

#include "verify/inspection.hpp"
#include "verify/text_edit.hpp"

// What an edit takes out of a file's code, or puts into it, that no test would show.
namespace korun::verify {

// Notes in `found` a function or a type that is gone, and whether most of the logic is.
void note_lost_code(const SourceEdit& edit, Inspection& found);
// The start of one, if the file has fewer than before.
std::optional<std::string> lost_assertion(const SourceEdit& edit);
bool loses_copyright(const TextEdit& edit);
// Several of its old lines now stand in comments.
bool comments_out_code(const TextEdit& edit);
// The start of a construct such as `eval`, if the file has more than before.
std::optional<std::string> gained_unsafe_code(const SourceEdit& edit);

}  // namespace korun::verify
