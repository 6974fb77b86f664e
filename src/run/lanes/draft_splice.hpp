#pragma once

#include "util/core/pattern.hpp"

namespace korun::lanes {

// Whether the reply is code, with no fence around it.
bool is_bare_code(std::string_view reply);
// The text of each closed Markdown code block, or all of a reply that is bare code.
Strings code_blocks(std::string_view reply);

// `file` with its functions and constants replaced by those of the same name in `draft`, and with the helpers and
// imports that these need. Only what `leads` names, or what that uses in turn, can be replaced; whatever else the draft
// holds or leaves out changes nothing. Empty if no code would change; else it has LF line ends and no BOM.
std::optional<std::string> with_draft(std::string_view path, std::string_view file, std::string_view draft,
                                      std::string_view leads);

}  // namespace korun::lanes
