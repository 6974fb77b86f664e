#include "lang/imported_files.hpp"

namespace korun::lang {
namespace {

using State = ImportedFile::State;

ImportedFile found_at(const workspace::ProjectFiles& files, const Path& place, const Strings& endings) {
  const std::string stem = (place / "").lexically_normal().parent_path();
  if (stem.empty() || stem.starts_with("..")) return {};
  for (const auto& ending : endings) {
    if (files.has_file(stem + ending)) return {State::found, stem + ending};
  }
  return has_module_at(files, stem) ? ImportedFile{State::found} : ImportedFile{State::missing, stem};
}

ImportedFile find_in_python(const workspace::ProjectFiles& files, const Path& importer, std::string_view module) {
  const std::size_t dots = std::min(module.find_first_not_of('.'), module.size());
  const auto parts = split(module.substr(dots), '.');
  const auto below = [&](Path place) -> ImportedFile {
    for (const auto part : parts) {
      // A module may make others up, as six.moves does.
      if (files.has_file(place.native() + ".py")) return {};
      place /= part;
    }
    return found_at(files, place, {"/__init__.py", ".py"});
  };
  Path folder = importer;
  for (std::size_t each = 0; each < dots; ++each) folder = folder.parent_path();
  if (dots > 0) return below(folder);
  const std::string top(parts.front());
  while (!folder.empty()) {
    folder = folder.parent_path();
    for (const Path& root : {folder, folder / "src"}) {
      const bool has_top =
          files.has_file((root / top / "__init__.py").native()) || files.has_file((root / top).native() + ".py");
      if (has_top && !files.has_file((root / "__init__.py").native())) return below(root);
    }
  }
  return {State::package, top};
}

ImportedFile find_in_javascript(const workspace::ProjectFiles& files, const Path& importer, std::string_view module) {
  static const Pattern package(R"(^((?:@[\w.-]+/)?\w[\w.-]*)(?:/[^:?!]*)?$)");
  // TypeScript's files are imported by the names that they will have.
  static const Pattern compiled_ending(R"(\.[cm]?jsx?$|[?#].*)");
  if (const auto found = package.find(module)) return {State::package, std::string((*found)[1])};
  if (!module.starts_with('.')) return {};
  const Path folder = importer.parent_path();
  if (const std::string exact = (folder / module).lexically_normal(); files.has_file(exact))
    return {State::found, exact};
  return found_at(files, folder / compiled_ending.replace_all(module, ""),
                  {"", ".ts", ".tsx", ".js", ".jsx", "/index.ts", "/index.js"});
}

}  // namespace

bool has_module_at(const workspace::ProjectFiles& files, const std::string& stem) {
  return files.has_folder(stem) || !files.matching("/" + Globs::literal(stem) + ".*", 1).empty();
}

ImportedFile find_imported(const workspace::ProjectFiles& files, const std::string& importer, std::string_view module) {
  static const Pattern javascript(R"(\.[cm]?[jt]sx?$)");
  if (module.empty() || importer.starts_with('/')) return {};
  if (importer.ends_with(".py")) return find_in_python(files, importer, module);
  return javascript.found_in(importer) ? find_in_javascript(files, importer, module) : ImportedFile();
}

}  // namespace korun::lang
