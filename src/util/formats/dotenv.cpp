#include "util/formats/dotenv.hpp"

#include "util/core/pattern.hpp"

namespace korun {

std::vector<std::pair<std::string, std::string>> parse_dotenv(std::string_view text) {
  static const Pattern assignment(
      R"re((?m)^[ \t]*(?:export +)?([\w.]+) *= *(?:"([^"]*)"|'([^']*)'|(.*?)(?: +#.*)?\r?$))re");
  std::vector<std::pair<std::string, std::string>> values;
  for (const auto& groups : assignment.find_all(without_bom(text)))
    values.emplace_back(groups[1], fmt::format("{}{}{}", groups[2], groups[3], trim(groups[4])));
  return values;
}

}  // namespace korun
