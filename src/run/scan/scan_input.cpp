#include "run/scan/scan_input.hpp"

#include <ranges>

#include "util/core/pattern.hpp"
#include "workspace/git.hpp"

namespace korun::scan {

// The lines of ignore files. The last that matches decides, and one that starts with ! takes a path back in.
class IgnoreRules {
 public:
  // `prefix` is the folder that holds the file.
  void add(std::string_view text, const std::string& prefix, Globs::Dialect dialect = Globs::Dialect::git) {
    for (const auto raw : split_lines(text)) {
      const std::string_view line = trim(raw);
      if (line.empty() || line.starts_with('#')) continue;
      const bool keeps = line.starts_with('!');
      rules_.push_back({prefix, Globs({std::string(line.substr(keeps ? 1 : 0))}, dialect), keeps});
    }
  }

  // A folder's path ends in a slash.
  bool ignores(std::string_view path) const {
    for (const auto& rule : rules_ | std::views::reverse) {
      if (rule.glob.match(path.substr(rule.prefix.size()))) return !rule.keeps;
    }
    return false;
  }

 private:
  struct Rule {
    std::string prefix;
    Globs glob;
    bool keeps;
  };
  std::vector<Rule> rules_;
};

namespace {

constexpr std::size_t largest_ignore_file = std::size_t{1} << 20U;

bool is_never_scanned(std::string_view path) {
  static const Globs folders({".git/", ".koru/", ".planfile/", "__pycache__/", ".venv*/", "venv/", "node_modules/",
                              "build/", "dist/", "vendor/", "/target/", ".*_cache/", ".playwright-browsers/"});
  return folders.match(path);
}

}  // namespace

Result<ScanInput> ScanInput::of(const Path& folder, const Context& context) {
  ScanInput input(folder, TRY(ConfinedFolder::open(folder)), context);
  const auto listed =
      workspace::run_git(folder, {{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}}, context);
  if (!listed && listed.error().fault == Fault::cancelled) return std::unexpected(listed.error());
  if (listed && !listed->out.empty()) {
    for (const auto path : split(listed->out, '\0')) input.files_.emplace_back(path);
  } else {
    input.list_without_git("", {});
  }
  IgnoreRules unwanted;
  unwanted.add(replace_all(input.read(".koruignore", largest_ignore_file).value_or(""), "\r", "\n"), "",
               Globs::Dialect::stars_cross_folders);
  std::erase_if(input.files_, [&](const std::string& path) {
    return path.ends_with('/') || is_never_scanned(path) || unwanted.ignores(path);
  });
  std::ranges::sort(input.files_);
  input.files_.erase(std::ranges::unique(input.files_).begin(), input.files_.end());
  return input;
}

void ScanInput::list_without_git(const std::string& prefix, IgnoreRules rules) {
  rules.add(read(prefix + ".gitignore", largest_ignore_file).value_or(""), prefix);
  const auto children = root_.list(prefix.empty() ? "." : prefix.substr(0, prefix.size() - 1));
  if (!children || context_->stop.stop_requested()) return;
  for (const auto& [name, kind] : *children) {
    const std::string path = fmt::format("{}{}{}", prefix, name, kind == ConfinedFolder::Kind::folder ? "/" : "");
    if (is_never_scanned(path) || rules.ignores(path)) continue;
    if (kind == ConfinedFolder::Kind::file) files_.push_back(path);
    if (kind == ConfinedFolder::Kind::folder) list_without_git(path, rules);
  }
}

std::optional<std::string> ScanInput::read(const std::string& path, std::size_t limit) const {
  const auto text = root_.read(path, limit);
  if (!text) return std::nullopt;
  return std::string(without_bom(*text));
}

}  // namespace korun::scan
