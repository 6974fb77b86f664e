#include "workspace/tree.hpp"

#include <climits>
#include <span>

namespace korun::workspace {
namespace {

struct TreeWriter {
  const ObjectStore& objects;
  const Tree& whole;
  const Tree& stored;
  std::span<const Entry> rest;
  std::vector<ObjectId> ids;

  // Byte order of whole paths is also git's order within each folder, so one pass over the entries is enough.
  Result<ObjectId> write_folder(std::string_view folder) {
    std::string body;
    while (!rest.empty() && rest.front().path.starts_with(folder)) {
      const std::string_view path = rest.front().path;
      const auto slash = path.find('/', folder.size());
      ObjectId id = rest.front().blob.id;
      if (slash == std::string_view::npos) {
        const FileMode mode = rest.front().blob.mode;
        body += mode == FileMode::link ? "120000 " : mode == FileMode::executable ? "100755 " : "100644 ";
        rest = rest.subspan(1);
      } else if (whole.find(path.substr(0, slash))) {
        return fail(Fault::conflict, "{} would be both a file and a folder", path.substr(0, slash));
      } else {
        body += "40000 ";
        id = TRY(write_folder(path.substr(0, slash + 1)));
      }
      body.append(path.substr(0, slash).substr(folder.size())).append(1, '\0').append(id.data(), id.size());
    }
    ids.push_back(object_id_of("tree", body));
    if (!std::ranges::binary_search(stored.folder_ids(), ids.back())) TRY(objects.put("tree", body));
    return ids.back();
  }
};

Result<> read_tree_folder(const ObjectStore& objects, const ObjectId& id, const std::string& folder,
                          std::vector<Entry>& entries, std::size_t& names_left) {
  const std::string body = TRY(objects.get(id));
  for (std::size_t at = 0; at < body.size();) {
    const std::size_t name = body.find(' ', at) + 1;
    const std::size_t end = body.find('\0', name);
    ObjectId child{};
    if (end == std::string::npos || end + child.size() >= body.size())
      return fail("the tree {} is damaged", hex_of(id));
    std::ranges::copy(std::string_view(body).substr(end + 1, child.size()), child.begin());
    const std::string_view part = std::string_view(body).substr(name, end - name);
    const std::string_view mode = std::string_view(body).substr(at, name - at);
    const std::string path = folder + std::string(part);
    // A tree may come from another machine, and its paths are written to.
    if (part.empty() || part == "." || part == ".." || part == ".git" || part.contains('/') || path.size() > PATH_MAX ||
        (mode != "40000 " && mode != "100644 " && mode != "100755 " && mode != "120000 "))
      return fail("the tree {} holds {}, which no snapshot can", hex_of(id), shorten(path, 200));
    if (names_left-- == 0) return fail("the tree {} has too many files", hex_of(id));
    if (body[at] == '4') TRY(read_tree_folder(objects, child, path + '/', entries, names_left));
    if (body[at] != '4') entries.push_back({path, {static_cast<FileMode>(std::strtoul(&body[at], nullptr, 8)), child}});
    at = end + 1 + child.size();
  }
  return {};
}

}  // namespace

Result<Tree> Tree::make(const ObjectStore& objects, std::vector<Entry> entries, const Tree& stored) {
  const auto content = std::make_shared<Content>();
  content->entries = std::move(entries);
  Tree tree;
  tree.content_ = content;
  TreeWriter writer{objects, tree, stored, content->entries};
  content->id = TRY(writer.write_folder(""));
  content->folder_ids = std::move(writer.ids);
  std::ranges::sort(content->folder_ids);
  return tree;
}

Result<Tree> Tree::load(const ObjectStore& objects, const ObjectId& id, std::size_t most_names) {
  std::vector<Entry> entries;
  TRY(read_tree_folder(objects, id, "", entries, most_names));
  if (std::ranges::adjacent_find(entries, std::greater_equal(), &Entry::path) != entries.end())
    return fail("the tree {} has its files out of order", hex_of(id));
  return make(objects, std::move(entries), {});
}

Patch difference_between(const Tree& before, const Tree& after) {
  Patch patch;
  for (const auto& [path, blob] : before.entries()) {
    if (after.find(path) != blob) patch.push_back({path, blob, after.find(path)});
  }
  for (const auto& [path, blob] : after.entries()) {
    if (!before.find(path)) patch.push_back({path, std::nullopt, blob});
  }
  std::ranges::sort(patch, {}, &Change::path);
  return patch;
}

std::optional<Blob> Tree::find(std::string_view path) const {
  const Entry* entry = find_by_path(entries(), path);
  return entry != nullptr ? std::optional(entry->blob) : std::nullopt;
}

bool Tree::has_folder(std::string_view path) const {
  const std::string prefix = std::string(path) + '/';
  const auto first = std::ranges::lower_bound(entries(), prefix, {}, &Entry::path);
  return first != entries().end() && first->path.starts_with(prefix);
}

Result<Tree> Tree::with(const ObjectStore& objects, const Patch& patch) const {
  if (patch.empty()) return *this;
  std::vector<Entry> changed;
  changed.reserve(entries().size() + patch.size());
  auto next = entries().begin();
  for (const auto& change : patch) {
    while (next != entries().end() && next->path < change.path) changed.push_back(*next++);
    if (next != entries().end() && next->path == change.path) ++next;
    if (change.after) changed.push_back({change.path, *change.after});
  }
  changed.insert(changed.end(), next, entries().end());
  return make(objects, std::move(changed), *this);
}

}  // namespace korun::workspace
