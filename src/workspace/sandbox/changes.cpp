#include "workspace/sandbox/changes.hpp"

#include <mutex>

#include "util/core/hash.hpp"
#include "util/os/walk.hpp"
#include "workspace/git.hpp"
#include "workspace/site.hpp"

namespace korun::workspace {
namespace {

void note_stamp(std::string& text, std::string_view path, const Stamp& stamp) {
  fmt::format_to(std::back_inserter(text), "{} {} {} {}\n", path, stamp.changed_ns, stamp.inode, stamp.size);
}

Strings with_own_folders(Strings globs) {
  append(globs, {".git", "/.koru", "/.planfile", std::string(staging_folder_name)});
  return globs;
}

}  // namespace

ChangeWatch::ChangeWatch(Path project, Strings signals, const Strings& litter)
    : project_(std::move(project)), signals_(std::move(signals)), litter_(with_own_folders(litter)) {
  for (const char* stream : {"/proc/self/fd/1", "/proc/self/fd/2"})
    own_output_.push_back(real_path(stream).lexically_relative(project_));
}

bool ChangeWatch::is_passed_over(const std::string& path) const {
  return ignored_.contains(path) || has(own_output_, path) || litter_.match(path) || litter_.match(path + '/');
}

bool ChangeWatch::matters(const Path& touched, Heed heed) const {
  const auto is_near = [&](const std::string& signal) {
    return is_inside(touched, project_ / signal) || is_inside(project_ / signal, touched);
  };
  if (touched.empty() || std::ranges::any_of(signals_, is_near)) return true;
  return heed == Heed::all && is_inside(touched, project_) && !is_passed_over(touched.lexically_relative(project_));
}

ChangeWatch::Mark ChangeWatch::look(const std::stop_token& stop) {
  std::string signals;
  // These come first, so that tickets are heard in a project with more folders than can be watched.
  events_.add(project_);
  for (const auto& signal : signals_) {
    const Path path = project_ / signal;
    events_.add(path.parent_path());
    events_.add(path);
    if (!is_folder(path)) note_stamp(signals, signal, stamp_of(path).value_or(Stamp()));
    for (const auto& name : names_in(path)) {
      if (name.ends_with(".yaml")) note_stamp(signals, name, stamp_of(path / name).value_or(Stamp()));
    }
  }
  // Outside a repository this fails, and nothing is ignored.
  const GitCall list_ignored{{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}};
  const std::string ignored = run_git(project_, list_ignored, {stop}).value_or(Exit()).out;
  ignored_.clear();
  for (const auto path : split(ignored, '\0')) ignored_.emplace(path.substr(0, path.find_last_not_of('/') + 1));
  std::mutex adding;
  const auto enter = [&](const std::string& folder) {
    if (is_passed_over(folder)) return false;
    const std::scoped_lock lock(adding);
    events_.add(project_ / folder);
    return true;
  };
  std::string files;
  const Walked walked = walk(project_, enter).value_or(Walked());
  for (const auto& [path, stamp] : walked.files) {
    if (!is_passed_over(path)) note_stamp(files, path, stamp);
  }
  return {sha256_hex(files), sha256_hex(signals)};
}

ChangeWatch::Mark ChangeWatch::wait(const Mark& mark, Duration longest, const std::stop_token& stop, Heed heed) {
  // An editor or a checkout writes in bursts, and the end of one is worth a moment.
  constexpr Duration lull{50};
  constexpr Duration longest_burst{2000};
  const Stopwatch watch;
  while (!stop.stop_requested() && watch.elapsed() < longest) {
    const auto is_news = [&](const std::vector<Path>& touched) {
      return std::ranges::any_of(touched, [&](const Path& path) { return matters(path, heed); });
    };
    if (!is_news(events_.wait(longest - watch.elapsed(), stop))) continue;
    for (const Stopwatch burst; burst.elapsed() < longest_burst && is_news(events_.wait(lull, stop));) continue;
    if (Mark now = look(stop); heed == Heed::all ? now != mark : now.signals != mark.signals) return now;
  }
  return look(stop);
}

}  // namespace korun::workspace
