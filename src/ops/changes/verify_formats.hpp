#pragma once

#include "ops/changes/verify_change.hpp"
#include "ops/text_layout.hpp"

namespace korun::ops {

std::string verified_as_text(const VerifiedChange& change, const TextLayout& layout);
Json verified_as_json(const VerifiedChange& change);
std::string verified_as_markdown(const VerifiedChange& change);
// The verdict's reason, unless it is `done`, and each unaccounted piece.
Json verified_as_sarif(const VerifiedChange& change);

}  // namespace korun::ops
