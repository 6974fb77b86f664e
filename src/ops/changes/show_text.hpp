#pragma once

#include "ops/changes/show.hpp"
#include "ops/text_layout.hpp"

namespace korun::ops {

// What `korun show` and `korun report` print for a person.
// Its verdict, gates, pieces and failures.
std::string evidence_text(const Candidate& candidate, std::string_view title, const TextLayout& layout);
std::string details_text(const TicketDetails& details, const TextLayout& layout);
std::string report_text(const std::vector<LaneFigures>& all, const TextLayout& layout);

}  // namespace korun::ops
