#include "tickets/store/ids.hpp"

#include <unordered_set>

#include "tickets/fields.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun::tickets {
namespace {

// Numbers beyond this are not counted from, which keeps the counter far from overflowing.
constexpr std::int64_t largest_id_number = 1'000'000'000'000'000;

std::int64_t id_number(std::string_view digits) {
  const std::int64_t number = parse_integer(digits).value_or(0);
  return number > largest_id_number ? 0 : number;
}

}  // namespace

std::string default_config_text(const StoreFolder& folder, const std::string& prefix) {
  const std::string project = real_path(folder.root.parent_path()).filename();
  return emit_yaml({{"project", project}, {"prefix", prefix}, {"next_id", 1}});
}

Result<std::string> assign_ids(std::vector<Ticket>& tickets, const std::vector<std::string_view>& in_use,
                               const std::string& text, const std::string& name) {
  Json config = TRY(parse_yaml(text, name));
  if (!config.is_object() && !config.is_null()) {
    return fail(Fault::bad_input, "{}:1: expected keys such as 'prefix' and 'next_id'", name);
  }
  const std::string named = scalar_as_text(field(config, "prefix"));
  const std::string prefix = (named.empty() ? "PLF" : named) + "-";
  std::int64_t next = std::max<std::int64_t>(1, id_number(scalar_as_text(field(config, "next_id"))));
  std::unordered_set<std::string_view> taken;
  const auto take = [&](std::string_view id) {
    if (id.starts_with(prefix)) next = std::max(next, id_number(id.substr(prefix.size())) + 1);
    return taken.insert(id).second;
  };
  for (const auto id : in_use) take(id);
  for (const auto& ticket : tickets) {
    if (!ticket.id.empty() && !take(ticket.id)) return fail(Fault::conflict, "there is already a ticket {}", ticket.id);
  }
  for (auto& ticket : tickets) {
    while (ticket.id.empty()) {
      std::string id = fmt::format("{}{:03}", prefix, next++);
      if (!taken.contains(id)) ticket.id = std::move(id);
    }
  }
  config["next_id"] = next;
  return patch_yaml(text, name, config);
}

}  // namespace korun::tickets
