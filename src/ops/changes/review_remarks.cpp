#include "ops/changes/review_remarks.hpp"

namespace korun::ops {

std::vector<Remark> remarks_on(const ReviewResult& result) {
  constexpr std::array tones{Tone::bad, Tone::caution, Tone::dim};
  std::vector<Remark> remarks;
  for (const auto& finding : result.findings) {
    remarks.push_back(
        {{Tone::strong, fmt::format("{}:{}  ", journal::one_line(finding.path), finding.line)},
         {tones.at(std::to_underlying(finding.severity)), std::string(agent::name_of(finding.severity))}});
    remarks.push_back({{Tone::dim, "  " + journal::one_line(finding.code)}});
    remarks.push_back({{Tone::plain, "  " + journal::one_line(finding.problem)}});
    if (!finding.fix.empty())
      remarks.push_back(journal::labelled(Tone::accent, "  Fix:", journal::one_line(finding.fix)));
    remarks.emplace_back();
  }
  remarks.push_back(journal::labelled(Tone::plain, result.summary()));
  return remarks;
}

}  // namespace korun::ops
