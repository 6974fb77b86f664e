#include "tickets/rendering.hpp"

#include <cstring>
#include <unordered_map>

#include "tickets/record.hpp"
#include "tickets/store/index.hpp"

namespace korun::tickets {
namespace {

// Saving costs about as much as rendering one ticket in this many.
constexpr std::size_t renderings_per_save = 100;

using Renderings = std::unordered_map<std::size_t, std::string_view>;

// In the index, each text follows one of these.
struct RenderingHead {
  std::size_t key;
  std::size_t size;
};

Renderings unpack_renderings(std::string_view bytes) {
  Renderings renderings;
  for (RenderingHead head{}; bytes.size() >= sizeof head;) {
    std::memcpy(&head, bytes.data(), sizeof head);
    const std::string_view text = bytes.substr(sizeof head, head.size);
    renderings.emplace(head.key, text);
    bytes.remove_prefix(sizeof head + text.size());
  }
  return renderings;
}

std::string pack_renderings(const std::vector<std::size_t>& keys, const Renderings& renderings) {
  std::string bytes;
  for (const std::size_t key : keys) {
    const auto found = renderings.find(key);
    if (found == renderings.end()) continue;
    const RenderingHead head{key, found->second.size()};
    bytes.append(reinterpret_cast<const char*>(&head), sizeof head).append(found->second);
  }
  return bytes;
}

// A ticket with no lines of its own may depend on any part of the file.
std::vector<std::size_t> rendering_keys(const Sprint& sprint) {
  const std::hash<std::string_view> hash;
  std::optional<std::size_t> whole;
  std::vector<std::size_t> keys;
  keys.reserve(sprint.entries.size());
  for (const auto& entry : sprint.entries) {
    if (entry.end == 0 && !whole) whole = hash(sprint.text);
    keys.push_back(entry.end > 0 ? hash(lines_of(sprint, entry)) : whole.value_or(0) ^ hash(entry.id));
  }
  return keys;
}

}  // namespace

Result<> append_renderings(const StoreFolder& folder, const Sprint& sprint, const std::vector<std::size_t>& positions,
                           std::string& text) {
  if (positions.empty()) return {};
  const std::vector<std::size_t> keys = rendering_keys(sprint);
  const std::string saved = indexed_renderings(folder.root, sprint.name);
  Renderings renderings = unpack_renderings(saved);
  std::vector<std::size_t> missing = positions;
  std::erase_if(missing, [&](std::size_t position) { return renderings.contains(keys[position]); });
  const std::vector<Json> records = TRY(read_records(sprint, missing));
  Strings fresh(missing.size());
  for (std::size_t at = 0; at < missing.size(); ++at) {
    const Json shown = shown_record(records[at], ticket_of(sprint.entries[missing[at]]));
    fresh[at] = replace_all('\n' + dump_json(shown, 2), "\n", "\n  ");
    renderings[keys[missing[at]]] = fresh[at];
  }
  text.reserve(text.size() + saved.size());
  for (const std::size_t position : positions) text.append(renderings[keys[position]]) += ',';
  if (missing.size() * renderings_per_save > keys.size() && !folder.dry && path_exists(folder.config_path()))
    index_renderings(folder.root, sprint.name, pack_renderings(keys, renderings));
  return {};
}

}  // namespace korun::tickets
