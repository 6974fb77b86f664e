#include "util/formats/sent_json.hpp"

namespace korun {

Result<Json> parse_sent_json(std::string_view text, std::string_view name) {
  std::vector<std::size_t> keys{0};  // of each object that is open
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\') ++at;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '{') keys.push_back(0);
    if (letter == '}' && keys.size() > 1) keys.pop_back();
    if (letter == ':' && ++keys.back() > most_sent_keys)
      return fail(Fault::bad_input, "{} has an object of more than {} keys; send fewer", name, most_sent_keys);
  }
  return parse_json(text, name);
}

}  // namespace korun
