#include "verify/ticket_limits.hpp"

#include "util/core/pattern.hpp"

namespace korun::verify {

TicketLimits limits_from_json(const Json& json) {
  return {text_at(json, "name"), strings_at(json, "allow_paths"), strings_at(json, "deny_paths"),
          static_cast<std::size_t>(to_count(number_at(json, "max_files"))),
          static_cast<std::size_t>(to_count(number_at(json, "max_patch_bytes")))};
}

Json limits_to_json(const TicketLimits& limits) {
  return {{"name", limits.contract},
          {"allow_paths", limits.allow_paths},
          {"deny_paths", limits.deny_paths},
          {"max_files", limits.max_files},
          {"max_patch_bytes", limits.max_patch_bytes}};
}

std::string breach_of(const TicketLimits& limits, const Strings& paths, std::size_t diff_bytes) {
  if (!limits.no_change.empty()) return limits.no_change;
  const Globs denied(limits.deny_paths, Globs::Dialect::whole_paths);
  const Globs allowed(limits.allow_paths, Globs::Dialect::whole_paths);
  for (const auto& path : paths) {
    if (denied.match(path) || (!limits.allow_paths.empty() && !allowed.match(path)))
      return fmt::format("it changes {}, which the contract {} does not allow", path, limits.contract);
  }
  if (limits.max_files > 0 && paths.size() > limits.max_files)
    return fmt::format("it changes {} files, and the contract {} allows {}", paths.size(), limits.contract,
                       limits.max_files);
  if (limits.max_patch_bytes > 0 && diff_bytes > limits.max_patch_bytes)
    return fmt::format("its diff has {} bytes, and the contract {} allows {}", diff_bytes, limits.contract,
                       limits.max_patch_bytes);
  return "";
}

std::string limits_as_rules(const TicketLimits& limits) {
  std::string text;
  if (!limits.allow_paths.empty()) text += fmt::format("- Change only: {}\n", join(limits.allow_paths, " "));
  if (!limits.deny_paths.empty()) text += fmt::format("- Leave alone: {}\n", join(limits.deny_paths, " "));
  if (limits.max_files > 0) text += fmt::format("- Change at most {}.\n", count_of(limits.max_files, "file"));
  if (limits.max_patch_bytes > 0) text += fmt::format("- Keep the diff within {} bytes.\n", limits.max_patch_bytes);
  return text;
}

}  // namespace korun::verify
