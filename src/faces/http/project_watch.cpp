#include "faces/http/project_watch.hpp"

#include "ide/logs.hpp"
#include "journal/live_log.hpp"
#include "ops/runs/live_attempts.hpp"
#include "util/core/heap.hpp"
#include "util/os/path_events.hpp"

namespace korun::http {

void watch_project(const Path& project, EventFeed& feed, TicketEvents& ticket_events, const std::stop_token& stop) {
  const Path live = journal::live_attempts_folder(project);
  const std::map<Path, std::string> topics = {{project / ".planfile/sprints", "tickets"},
                                              {live.parent_path() / "tickets/local/sprints", "tickets"},
                                              {project / ".koru", "topology"},
                                              {project / ".koru/events", "journal"},
                                              {project / ".koru/run", "frames"},
                                              {live, "attempts"},
                                              {live.parent_path() / "claims", "attempts"},
                                              {ide::plugin_log_file().parent_path(), "plugin-logs"}};
  PathEvents events;
  std::set<Path> present;
  std::set<std::string> changed;
  for (bool must_look = true; !stop.stop_requested();) {
    const Stopwatch watch;
    // A folder that is missing is looked for again each second.
    for (const auto& [folder, topic] : topics) {
      events.add(folder);
      if (is_folder(folder) ? present.insert(folder).second : present.erase(folder) > 0) changed.insert(topic);
    }
    if (!changed.empty()) feed.signal({{"type", "dashboard"}, {"action", "changed"}, {"topics", changed}});
    if (must_look || changed.contains("tickets")) must_look = !ticket_events.look_for_changes();
    // In a large store, looking must not take the processor from the work that is being watched.
    if (!changed.empty()) sleep_for(std::max(Duration(100), 4 * watch.elapsed()), stop);
    if (changed.empty()) return_freed_memory();
    changed.clear();
    for (const auto& path : events.wait(Duration(1000), stop)) {
      // A lock is opened for writing by those who only read, too.
      if (path.extension() == ".lock" || path.filename() == ".lock" || path.extension() == ".index") continue;
      for (const auto& [folder, topic] : topics) {
        if (path.empty() || path.parent_path() == folder) changed.insert(topic);
      }
    }
  }
}

}  // namespace korun::http
