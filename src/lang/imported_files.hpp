#pragma once

#include "workspace/project_files.hpp"

// Where an import of Python, JavaScript or TypeScript leads. Other languages have a compiler to tell.
namespace korun::lang {

struct ImportedFile {
  enum class State {
    unknown,  // an alias, say
    found,
    missing,  // it would be the project's own
    package,  // the language's, or one that is installed
  };

  State state = State::unknown;
  std::string name;  // the file, if it is one; where it would be, without an extension; or the package
};

ImportedFile find_imported(const workspace::ProjectFiles& files, const std::string& importer, std::string_view module);

// Whether it, or a file that it would be the start of, is among the files.
bool has_module_at(const workspace::ProjectFiles& files, const std::string& stem);

}  // namespace korun::lang
