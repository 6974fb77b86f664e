#pragma once

#include "agent/knowledge/knowledge_files.hpp"

namespace korun::knowledge {

// What is searched beside the rules and snippets: .kodrun/docs, the paths that the user added, and fetched pages. The
// list of paths and the pages are kept in the state folder.
class DocumentStore {
 public:
  DocumentStore(Path project, KnowledgeFiles files) : project_(std::move(project)), files_(std::move(files)) {}

  // One that cannot be read is a problem, unless it is no text by its name.
  std::vector<Document> read_all(Strings& problems) const;
  // Pages do not count.
  bool has_documents() const;
  Result<Strings> added() const;
  // A file or folder of the project.
  Result<> add(const std::string& path) const;
  // An added path, or a page's URL.
  Result<> forget(const std::string& source) const;
  // Only the latest pages are kept.
  Result<> keep_page(const Document& page) const;
  // Where the index belongs, in `folder` of the project or else in the state folder, which it makes.
  Result<Path> index_file(const std::string& folder, std::string_view stem) const;

 private:
  Result<> change_added(const std::function<Result<>(Strings&)>& change) const;

  Path project_;
  KnowledgeFiles files_;
};

}  // namespace korun::knowledge
