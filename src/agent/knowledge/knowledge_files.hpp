#pragma once

#include "config/tool_settings.hpp"
#include "util/os/confined.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::knowledge {

struct Document {
  std::string source;  // a path or a URL
  std::string text;    // printable, with LF line ends and no secret
};

inline bool is_page(std::string_view source) { return source.starts_with("http://") || source.starts_with("https://"); }

constexpr std::size_t largest_entry_file = std::size_t{256} << 10U;
constexpr std::size_t largest_document = std::size_t{4} << 20U;

// Reads files that may come from a stranger. No path or link leads out of its folder, or into a hidden file or .git.
class KnowledgeFiles {
 public:
  static Result<KnowledgeFiles> open(const Path& folder, std::optional<config::PathRules> rules, Secrets secrets);

  // Paths start at the folder, with or without a slash.
  bool has_path(const std::string& path) const;
  bool holds_folder(const std::string& path) const;
  Strings names_at(const std::string& folder) const;
  // Fault::missing if there is none. Errors name the path.
  Result<Document> read(const std::string& path, std::size_t limit = largest_entry_file) const;
  // The files at or under `path`, sorted, without those that start with a dot. An error if there are more than `most`.
  Result<Strings> find(const std::string& path, std::size_t most) const;
  const Secrets& secrets() const { return secrets_; }

 private:
  KnowledgeFiles(Path root, ConfinedFolder folder, std::optional<config::PathRules> rules, Secrets secrets);
  Result<Path> locate(const std::string& path) const;

  Path root_;
  std::shared_ptr<const ConfinedFolder> folder_;
  std::optional<config::PathRules> rules_;
  Secrets secrets_;
};

}  // namespace korun::knowledge
