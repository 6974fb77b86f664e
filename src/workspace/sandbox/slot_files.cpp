#include "workspace/sandbox/slot_files.hpp"

#include <sys/stat.h>

#include <future>
#include <map>

#include "util/core/parallel.hpp"

namespace korun::workspace {

Result<> place_content(const Path& path, const FileContent& content) {
  if (create_content(path, content)) return {};
  TRY(remove_tree(path));
  TRY(make_folders(path.parent_path()));
  return create_content(path, content);
}

SlotFiles& SlotFiles::at(const Path& slot_folder) {
  static std::mutex mutex;
  static std::map<Path, SlotFiles> all;
  const std::scoped_lock lock(mutex);
  return all.try_emplace(slot_folder, slot_folder).first->second;
}

bool SlotFiles::was_written() {
  if (watch_.take_changed()) extras_.reset();
  return !extras_;
}

Result<> SlotFiles::restore(const ObjectStore& objects, const Tree& tree) {
  auto restored = restore_once(objects, tree, !was_written());
  extras_.reset();
  if (restored) return {};
  // The last occupant may have left anything, such as a folder that cannot be read.
  TRY(remove_tree(root_));
  return restore_once(objects, tree, false);
}

// With the outermost of its folders that the tree lacks.
Result<> SlotFiles::remove_stray(const Tree& tree, const std::string& path) const {
  std::size_t slash = path.find('/');
  while (slash != std::string::npos && tree.has_folder(path.substr(0, slash))) slash = path.find('/', slash + 1);
  return remove_tree(root_ / path.substr(0, slash));
}

Result<> SlotFiles::restore_once(const ObjectStore& objects, const Tree& tree, bool untouched) {
  TRY(make_folders(root_));
  auto known_before = std::async(
      std::launch::async, [&] { return stamps_.files.empty() ? Stamps::load(saved_) : std::exchange(stamps_, {}); });
  Walked walked;
  if (!untouched) walked = TRY(walk(root_, [&](const std::string& folder) { return tree.has_folder(folder); }));
  const Stamps earlier = known_before.get();
  if (untouched) {
    walked.others = *extras_;
    walked.files.reserve(earlier.files.size());
    for (const auto& known : earlier.files) walked.files.push_back({known.path, known.stamp});
  }
  for (const auto& other : walked.others) TRY(remove_stray(tree, other));
  std::vector<Stamps::Known> restored;
  restored.reserve(tree.entries().size());
  std::vector<std::size_t> doubtful;
  std::size_t cursor = 0;
  auto present = walked.files.begin();
  for (const auto& [path, blob] : tree.entries()) {
    int order = 1;
    for (; present != walked.files.end() && (order = present->path.compare(path)) < 0; ++present)
      TRY(remove_stray(tree, present->path));
    if (order != 0 || earlier.recall(*present, cursor) != blob) doubtful.push_back(restored.size());
    restored.push_back(order == 0 ? Stamps::Known{std::move(present->path), present->stamp, blob}
                                  : Stamps::Known{path, {}, blob});
    if (order == 0) ++present;
  }
  for (; present != walked.files.end(); ++present) TRY(remove_stray(tree, present->path));
  TRY(in_parallel(doubtful.size(), [&](std::size_t each) -> Result<> {
    Stamps::Known& known = restored[doubtful[each]];
    const Path path = root_ / known.path;
    // A file that is right keeps its time, so that make and cargo do not rebuild from it.
    const bool writable = (known.stamp.mode & S_IWUSR) != 0;
    const auto content = writable ? read_content(path).value_or(std::nullopt) : std::nullopt;
    if (content && content->blob() == known.blob) return {};
    std::string bytes = TRY(objects.get(known.blob.id));
    TRY(place_content(path, {known.blob.mode, std::move(bytes)}));
    known.stamp = TRY(stamp_of(path));
    return {};
  }));
  rewritten_ = untouched ? std::optional(Strings()) : std::nullopt;
  for (const std::size_t index : doubtful) {
    if (untouched) rewritten_->push_back(restored[index].path);
  }
  // Nothing else writes here before the next command starts, so the stamps count as taken now.
  stamps_ = Stamps::begin();
  stamps_.files = std::move(restored);
  return stamps_.is_worth_saving(doubtful.size()) ? stamps_.save(saved_) : Result<>();
}

void SlotFiles::watch(const Tree& tree, Strings extras) {
  std::string_view previous;
  const auto watch_folders_of = [&](std::string_view path) {
    for (auto slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
      if (!previous.starts_with(path.substr(0, slash + 1)))
        watch_.add(root_.native() + '/' + std::string(path.substr(0, slash)));
    }
    previous = path;
  };
  watch_.add(root_);
  if (rewritten_) {
    for (const auto& path : *rewritten_) watch_folders_of(path);
  } else {
    for (const auto& entry : tree.entries()) watch_folders_of(entry.path);
  }
  watch_.take_changed();
  extras_ = std::move(extras);
}

}  // namespace korun::workspace
