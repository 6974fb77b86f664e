#pragma once

#include "util/os/walk.hpp"
#include "workspace/tree.hpp"

namespace korun::workspace {

// Larger files stay out of snapshots, and slots see them read-only.
constexpr std::int64_t max_file_size = std::int64_t{64} << 20U;
constexpr std::size_t max_new_files = 10'000;  // in one change

// A regular file's bytes, or a link's target.
struct FileContent {
  FileMode mode;
  std::string bytes;
  Blob blob() const { return {mode, object_id_of("blob", bytes)}; }
};
// Follows no link at the end of the path. Empty if nothing, or a folder, is there.
Result<std::optional<FileContent>> read_content(const Path& path);
Result<std::optional<Blob>> blob_at(const Path& path);
// Makes a new file or link; its folder must exist.
Result<> create_content(const Path& path, const FileContent& content);

// What each file of a folder held when it had a certain stamp, so that unchanged files need not be read again.
// An outdated list is harmless: its stamps no longer match.
struct Stamps {
  struct Known {
    std::string path;
    Stamp stamp;
    Blob blob;
  };
  std::vector<Known> files;  // sorted by path
  std::int64_t taken_ns = 0;

  // Call it before looking at the files.
  static Stamps begin();
  // Empty if the file is missing, damaged or from before the machine started.
  static Stamps load(const Path& file);
  // Also from before that, when files that were never flushed may not hold what their stamps promise.
  static Stamps load_of_any_age(const Path& file);
  Result<> save(const Path& file) const;
  // Reading a few files again next time costs less than saving the stamps of all.
  bool is_worth_saving(std::size_t new_stamps) const { return new_stamps * 200 > files.size(); }

  // False for a file written just before they were taken: it could change again within the same tick of the clock, and
  // keep its stamp.
  bool is_settled(const Stamp& stamp) const;

  // Adds `walked`, which must be sorted, and stores in `objects` those that `known` does not recall. Gives their
  // number. A file that has gone meanwhile is left out.
  Result<std::size_t> add_copies(const Path& root, std::vector<Walked::File> walked, const Stamps& known,
                                 const ObjectStore& objects);

  // Lookups must come in the order of their paths, sharing one `cursor` that starts at zero.
  std::optional<Blob> recall(const Walked::File& file, std::size_t& cursor) const;
};

// Empty if there is no such file.
Result<std::optional<Blob>> store_copy(const Path& file, const ObjectStore& objects);

// Those of the latest snapshot.
inline Path checkout_stamps(const Path& state) { return state / "checkout.stamps"; }

}  // namespace korun::workspace
