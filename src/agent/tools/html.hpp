#pragma once

#include "util/formats/url.hpp"

namespace korun::tools {

// The readable part of a page, with its links made absolute. Refuses one that is too large or too deep to parse
// quickly.
Result<std::string> html_to_markdown(const std::string& html, const Url& address);

}  // namespace korun::tools
