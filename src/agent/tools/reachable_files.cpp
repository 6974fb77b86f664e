#include "agent/tools/reachable_files.hpp"

#include "util/core/parallel.hpp"

namespace korun::tools {
namespace {

constexpr std::size_t largest_text_file = std::size_t{8} << 20U;
constexpr std::size_t largest_ignore_file = std::size_t{32} << 10U;

// The folders that a search passes over.
class SkippedFolders {
 public:
  explicit SkippedFolders(std::string_view ignore_file) {
    Strings ignored;
    Strings kept;
    for (const auto line : split_lines(ignore_file)) {
      if (line.starts_with('!')) kept.emplace_back(trim(line.substr(1)));
      if (!line.starts_with('!') && !line.starts_with('#')) ignored.emplace_back(trim(line));
    }
    ignored_ = Globs(ignored);
    kept_ = Globs(kept);
  }

  bool match(const Path& folder) const {
    static const Globs always({"node_modules", ".venv", "__pycache__", ".*_cache", ".koru", ".planfile"});
    // What is inside an ignored folder is wanted if the search began there.
    return always.match(folder.filename().native()) || (ignores(folder) && !ignores(folder.parent_path()));
  }

 private:
  bool ignores(const Path& folder) const {
    return !folder.empty() && ignored_.match(folder.native() + "/") && !kept_.match(folder.native() + "/");
  }

  Globs ignored_;
  Globs kept_;
};

std::string prefix_of_children(const Path& folder) {
  std::string path = (folder / "x").lexically_normal();
  path.pop_back();
  return path;
}

bool walk_reachable(const ReachableFiles& files, const SkippedFolders& skipped, const Path& folder,
                    const std::function<bool(const Path&)>& visit) {
  const std::string prefix = prefix_of_children(folder);
  for (const auto& child : files.list(folder).value_or(std::vector<ConfinedFolder::Child>())) {
    const Path path = prefix + child.name;
    if (child.kind == ConfinedFolder::Kind::file && !visit(path)) return false;
    const bool enters = child.kind == ConfinedFolder::Kind::folder && !skipped.match(path);
    if (enters && !walk_reachable(files, skipped, path, visit)) return false;
  }
  return true;
}

}  // namespace

ReachableFiles::ReachableFiles(ConfinedFolder folder, const ToolContext& tool_context)
    : folder_(std::make_shared<ConfinedFolder>(std::move(folder))),
      real_folder_(tool_context.folder),
      shown_folder_(tool_context.shown_folder),
      rules_(tool_context.policy, tool_context.settings, tool_context.read_only) {}

Result<ReachableFiles> ReachableFiles::open(const ToolContext& tool_context) {
  ConfinedFolder folder = TRY(ConfinedFolder::open(tool_context.folder));
  return ReachableFiles(std::move(folder), tool_context);
}

ReachableFiles ReachableFiles::recording(ResultSources& sources) const {
  ReachableFiles copy = *this;
  copy.sources_ = &sources;
  return copy;
}

ResultSources::value_type ReachableFiles::source_of(const Path& path) const {
  const Path whole = real_folder_ / path;
  return {whole, stamp_of(whole).value_or(Stamp())};
}

void ReachableFiles::record(const Path& path) const {
  if (sources_ != nullptr) sources_->push_back(source_of(path));
}

bool ReachableFiles::hidden(std::string_view path) const {
  return rules_.hidden(path) || has(split(path, '/'), ".git");
}

Result<Path> ReachableFiles::relative(std::string_view written) const {
  Path path = Path(trim(written)).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  if (path.is_absolute() && !shown_folder_.empty()) path = path.lexically_relative(shown_folder_);
  if (path.is_absolute() || (!path.empty() && *path.begin() == ".."))
    return fail(Fault::bad_input, "{} is outside the project. {}", shorten(written, 200), where_else(path));
  return path.empty() ? "." : path;
}

Result<Path> ReachableFiles::locate(std::string_view written) const {
  const Path path = TRY(relative(written));
  Path real = TRY(folder_->locate(path));
  if (!real.has_filename()) real = real.parent_path();
  const char* end = is_folder(real) ? "/" : "";
  if (real != "." && (hidden(path.native() + end) || hidden(real.native() + end)))
    return fail(Fault::bad_input, "{} is forbidden by the project's policy. Do the task without it.", written);
  return real;
}

Result<> ReachableFiles::check_writable(const Path& path) const {
  if (path != "." && writable(path.native() + (is_folder(path) ? "/" : ""))) return {};
  return fail(Fault::bad_input, "The project's policy forbids changing {}. Do the task without it.", path.string());
}

Result<Path> ReachableFiles::locate_to_write(std::string_view written) const {
  Path real = TRY(locate(written));
  TRY(check_writable(real));
  return real;
}

Result<Path> ReachableFiles::locate_entry(std::string_view written) const {
  const Path path = TRY(relative(written));
  const Path folder = TRY(locate(path.parent_path().native()));
  Path entry = (folder / path.filename()).lexically_normal();
  if (entry.native().contains('\0')) return fail(Fault::bad_input, "A path cannot hold a NUL byte.");
  TRY(check_writable(entry));
  TRY(check_contents(entry, entry));
  return entry;
}

Result<> ReachableFiles::check_contents(const Path& folder, const Path& place) const {
  if (!is_folder(folder)) return {};
  for (const auto& child : TRY(folder_->list(folder))) {
    if (!writable((place / child.name).native() + (child.kind == ConfinedFolder::Kind::folder ? "/" : "")))
      return fail(Fault::bad_input, "The project's policy protects files in {}. Leave it as it is.", place.string());
    TRY(check_contents(folder / child.name, place / child.name));
  }
  return {};
}

Result<Stamp> ReachableFiles::stamp(const Path& path) const {
  record(path);
  const auto found = stamp_of(real_folder_ / path);
  return found ? found : fail(Fault::missing, "{} does not exist. {}", path.string(), where_else(path));
}

Result<std::vector<ConfinedFolder::Child>> ReachableFiles::list(const Path& folder) const {
  record(folder);
  auto children = TRY(folder_->list(folder));
  const std::string prefix = prefix_of_children(folder);
  std::erase_if(children, [&](const ConfinedFolder::Child& child) {
    return hidden(prefix + child.name + (child.kind == ConfinedFolder::Kind::folder ? "/" : ""));
  });
  return children;
}

Result<std::string> ReachableFiles::read(const Path& path) const {
  record(path);
  auto text = folder_->read(path, largest_text_file);
  if (!text && text.error().fault == Fault::missing)
    return fail(Fault::missing, "{} does not exist. {}", path.string(), where_else(path));
  if (text && text->contains('\0')) return fail(Fault::bad_input, "{} is a binary file.", path.string());
  return text;
}

void ReachableFiles::read_each(std::span<const Path> paths,
                               const std::function<void(std::size_t, std::string_view)>& visit) const {
  ResultSources seen(paths.size());
  std::ignore = in_parallel(paths.size(), [&](std::size_t index) {
    seen[index] = source_of(paths[index]);
    const auto text = folder_->read(paths[index], largest_text_file);
    if (text && !text->contains('\0')) visit(index, *text);
    return Result<>();
  });
  if (sources_ != nullptr) append(*sources_, seen);
}

void ReachableFiles::walk(const Path& folder, const std::function<bool(const Path&)>& visit) const {
  record(".gitignore");
  walk_reachable(*this, SkippedFolders(folder_->read(".gitignore", largest_ignore_file).value_or("")), folder, visit);
}

// Small models often know a file's name and invent its folder.
std::string ReachableFiles::where_else(const Path& path) const {
  Strings namesakes;
  walk(".", [&](const Path& other) {
    if (other.filename() == path.filename()) namesakes.push_back(other);
    return namesakes.size() < 3;
  });
  if (namesakes.empty()) return "Paths are relative to the project's root, which read_file lists as \".\".";
  return fmt::format("Call the tool again with the path {}.", join(namesakes, " or "));
}

}  // namespace korun::tools
