#include "agent/knowledge/knowledge_files.hpp"

#include "util/formats/yaml_document.hpp"

namespace korun::knowledge {

KnowledgeFiles::KnowledgeFiles(Path root, ConfinedFolder folder, std::optional<config::PathRules> rules,
                               Secrets secrets)
    : root_(std::move(root)),
      folder_(std::make_shared<ConfinedFolder>(std::move(folder))),
      rules_(std::move(rules)),
      secrets_(std::move(secrets)) {}

Result<KnowledgeFiles> KnowledgeFiles::open(const Path& folder, std::optional<config::PathRules> rules,
                                            Secrets secrets) {
  ConfinedFolder confined = TRY(ConfinedFolder::open(folder));
  return KnowledgeFiles(folder, std::move(confined), std::move(rules), std::move(secrets));
}

Result<Path> KnowledgeFiles::locate(const std::string& path) const {
  const Path written = Path(path).relative_path().lexically_normal();
  Path real = TRY(folder_->locate(written));
  const char* end = folder_->is_folder(real) ? "/" : "";
  for (const Path& each : {written, real}) {
    if (has(each, ".git") || (rules_ && rules_->hidden(each.native() + end)))
      return fail(Fault::bad_input, "{} is a forbidden file, or a link to one", path);
  }
  return real;
}

bool KnowledgeFiles::has_path(const std::string& path) const { return path_exists(root_ / Path(path).relative_path()); }

bool KnowledgeFiles::holds_folder(const std::string& path) const {
  const auto real = locate(path);
  return real && folder_->is_folder(*real);
}

Strings KnowledgeFiles::names_at(const std::string& folder) const {
  const auto real = locate(folder);
  return real ? names_in(root_ / *real) : Strings();
}

Result<Document> KnowledgeFiles::read(const std::string& path, std::size_t limit) const {
  const auto bytes = folder_->read(TRY(locate(path)), limit);
  if (!bytes && bytes.error().fault == Fault::missing) return fail(Fault::missing, "{} does not exist", path);
  if (!bytes) return std::unexpected(bytes.error());
  if (bytes->contains('\0')) return fail(Fault::bad_input, "{}:1: this is not UTF-8 text; save it as that", path);
  const std::string_view whole = without_bom(*bytes);
  std::string text = printable(whole.contains('\n') ? std::string(whole) : replace_all(whole, "\r", "\n"));
  if (const auto damage = text.find("\uFFFD"); damage != std::string::npos && !whole.contains("\uFFFD")) {
    return fail(Fault::bad_input, "{}:{}: this is not plain UTF-8 text; save it as that", path,
                line_number_at(text, damage));
  }
  return Document{printable(path), secrets_.mask(std::move(text))};
}

Result<Strings> KnowledgeFiles::find(const std::string& path, std::size_t most) const {
  Strings found;
  if (!has_path(path)) return found;
  TRY(locate(path));
  std::set<Path> entered;  // links may form a ring
  for (Strings waiting{path}; !waiting.empty();) {
    const std::string next = std::move(waiting.back());
    waiting.pop_back();
    // One that cannot be located counts as a file, so that reading it says why.
    const auto real = locate(next);
    if (!real || !folder_->is_folder(*real)) {
      found.push_back(next);
    } else if (entered.insert(*real).second) {
      for (const auto& child : TRY(folder_->list(*real))) {
        if (!child.name.starts_with('.')) waiting.push_back((Path(next) / child.name).lexically_normal());
      }
    }
    if (found.size() + entered.size() + waiting.size() > most)
      return fail(Fault::bad_input, "{} holds more than the limit of {} files", path, most);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace korun::knowledge
