#include "config/trust.hpp"

#include "config/state_folder.hpp"
#include "util/os/record.hpp"

namespace korun {
namespace {
constexpr int trust_version = 1;
}

Result<Trust> check_trust(const Path& project, const Json& sensitive) {
  const Json record = TRY(read_record(state_folder_of(project) / "trust.json", trust_version));
  Trust trust{.granted = !record.is_null()};
  for (const auto& [key, value] : sensitive.items()) {
    const Json& trusted = field(field(record, "sensitive"), key);
    if (trusted == value) continue;
    trust.changes.push_back(
        fmt::format("{}: {} ({})", key, dump_json(value), trusted.is_null() ? "new" : "was " + dump_json(trusted)));
  }
  return trust;
}

Result<> grant_trust(const Path& project, const Json& sensitive) {
  const Path state = TRY(make_state_folder(project));
  return write_record(state / "trust.json", trust_version, {{"project", project.string()}, {"sensitive", sensitive}});
}

}  // namespace korun
