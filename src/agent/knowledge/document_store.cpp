#include "agent/knowledge/document_store.hpp"

#include "config/state_folder.hpp"
#include "util/core/hash.hpp"
#include "util/os/file_identity.hpp"
#include "util/os/lock.hpp"
#include "util/os/record.hpp"
#include "util/os/walk.hpp"

namespace korun::knowledge {
namespace {

constexpr const char* docs_folder = ".kodrun/docs";
constexpr int store_version = 1;
constexpr std::size_t most_documents = 10'000;  // in each folder
constexpr std::size_t most_document_bytes = std::size_t{32} << 20U;
constexpr std::size_t most_pages = 100;
constexpr std::size_t largest_kept_page = std::size_t{256} << 10U;

Path search_folder(const Path& project) { return config::state_folder_of(project) / "search"; }

Path page_file(const Path& project, const std::string& url) {
  return search_folder(project) / "pages" / (sha256_hex(url).substr(0, 24) + ".json");
}

bool is_no_text(const std::string& path) {
  static const Pattern binary(R"((?i)\.(?:png|jpe?g|gif|webp|ico|svg|pdf|zip|gz|woff2?|ttf|mp[34]|pyc|sqlite)$)");
  return binary.found_in(path);
}

}  // namespace

std::vector<Document> DocumentStore::read_all(Strings& problems) const {
  const auto or_problem = [&](const Result<Strings>& paths) {
    if (!paths) problems.push_back(paths.error().message);
    return paths.value_or(Strings());
  };
  Strings paths = or_problem(files_.find(docs_folder, most_documents));
  for (const auto& each : or_problem(added())) append(paths, or_problem(files_.find(each, most_documents)));
  std::erase_if(paths, is_no_text);
  std::vector<Document> documents;
  std::size_t bytes = 0;
  for (const auto& path : paths) {
    auto document = files_.read(path, largest_document);
    if (!document) problems.push_back(document.error().message);
    if (!document) continue;
    bytes += document->text.size();
    if (bytes > most_document_bytes) {
      problems.push_back(fmt::format("the documents pass the limit of {} MiB at {}", most_document_bytes >> 20U, path));
      break;
    }
    documents.push_back(*std::move(document));
  }
  const Path pages = search_folder(project_) / "pages";
  for (const auto& name : names_in(pages)) {
    const Json page = read_record(pages / name, store_version).value_or(Json());
    if (is_page(text_at(page, "url"))) documents.push_back({text_at(page, "url"), text_at(page, "text")});
  }
  return documents;
}

bool DocumentStore::has_documents() const {
  return (files_.has_path(docs_folder) && !files_.names_at(docs_folder).empty()) ||
         !added().value_or(Strings()).empty();
}

Result<Strings> DocumentStore::added() const {
  return strings_at(TRY(read_record(search_folder(project_) / "added.json", store_version)), "paths");
}

Result<> DocumentStore::change_added(const std::function<Result<>(Strings&)>& change) const {
  TRY(config::make_state_folder(project_));
  const FileLock lock = TRY(FileLock::acquire(search_folder(project_) / "added.lock"));
  Strings paths = TRY(added());
  TRY(change(paths));
  return write_record(search_folder(project_) / "added.json", store_version, {{"paths", paths}});
}

Result<> DocumentStore::add(const std::string& path) const {
  if (is_page(path)) return fail(Fault::bad_input, "to add a page, ask the agent to fetch it");
  if (files_.holds_folder(path)) {
    TRY(files_.find(path, most_documents));
  } else if (const auto file = files_.read(path, largest_document); !file) {
    return fail(Fault::bad_input, "{}", printable(file.error().message));
  }
  return change_added([&](Strings& paths) -> Result<> {
    if (!has(paths, path)) paths.push_back(path);
    return {};
  });
}

Result<> DocumentStore::forget(const std::string& source) const {
  if (path_exists(page_file(project_, source))) return remove_tree(page_file(project_, source));
  return change_added([&](Strings& paths) -> Result<> {
    if (std::erase(paths, source) > 0) return {};
    return fail(Fault::bad_input, "{} is no fetched page, and is not among the added paths ({})", printable(source),
                paths.empty() ? "there are none" : printable(join(paths, ", ")));
  });
}

Result<> DocumentStore::keep_page(const Document& page) const {
  TRY(config::make_state_folder(project_));
  const Json record{{"url", files_.secrets().mask(page.source)},
                    {"text", shorten(files_.secrets().mask(page.text), largest_kept_page)}};
  const Path file = page_file(project_, page.source);
  TRY(write_record(file, store_version, record, Durability::cached));
  Strings names = names_in(file.parent_path());
  if (names.size() <= most_pages) return {};
  const auto age = [&](const auto& name) { return stamp_of(file.parent_path() / name).value_or(Stamp()).modified_ns; };
  return remove_tree(file.parent_path() / std::ranges::min(names, {}, age));
}

Result<Path> DocumentStore::index_file(const std::string& folder, std::string_view stem) const {
  if (folder.empty()) {
    TRY(config::make_state_folder(project_));
    TRY(make_folders(search_folder(project_)));
    return search_folder(project_) / fmt::format("{}.sqlite", stem);
  }
  // A folder of its own, because git is told to ignore all of it.
  const Path own = Path(folder) / "korun";
  if (has(own, ".git")) return fail(Fault::bad_input, "rag.index_path cannot be inside .git");
  const ConfinedFolder project = TRY(ConfinedFolder::open(project_));
  if (!project.exists(own / ".gitignore")) TRY(project.write(own / ".gitignore", "*\n"));
  // Whoever prepared a clone or an archive cannot know this name, so a database that came with it is never opened.
  const std::string unforeseen = sha256_hex(file_birth(project_ / own) + config::state_folder_of(project_).string());
  return project_ / own / fmt::format("{}-{}.sqlite", stem, unforeseen.substr(0, 16));
}

}  // namespace korun::knowledge
