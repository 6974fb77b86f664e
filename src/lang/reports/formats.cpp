#include "lang/reports/formats.hpp"

namespace korun::lang {

std::string ReportSource::relative(std::string_view text) const {
  std::string shorter = replace_all(text, "file://" + replace_all(project, " ", "%20") + "/", "");
  return replace_all(replace_all(shorter, "file://" + project + "/", ""), project + "/", "");
}

Item unit_item(const std::string& unit, Outcome outcome, std::string message) {
  return {.kind = Item::Kind::unit,
          .id = unit,
          .name = unit,
          .unit = unit,
          .file = unit,
          .outcome = outcome,
          .errored = outcome == Outcome::failed,
          .message = std::move(message)};
}

}  // namespace korun::lang
