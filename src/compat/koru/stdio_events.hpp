#pragma once

#include <map>
#include <set>

#include "util/formats/json.hpp"

namespace korun::compat {

struct StdioEvent {
  Json json;         // fits schemas/koru-stdio-event.schema.json
  std::string line;  // for people, and printable; empty if it is no news
};

// Puts the events of one loop into koru's envelope, and into words.
class StdioEventFormatter {
 public:
  // `commands` gives, for some types of event, the command line that would do the same.
  explicit StdioEventFormatter(std::map<std::string, std::string> commands);

  StdioEvent format(const std::string& type, const Json& payload);

 private:
  std::map<std::string, std::string> commands_;
  std::string correlation_id_;
  std::set<std::string> said_;  // since the last progress, as an idle loop would repeat itself all night
};

}  // namespace korun::compat
