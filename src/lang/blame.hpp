#pragma once

#include "domain/report.hpp"
#include "workspace/project_files.hpp"

// What a failure's message says about its cause.
namespace korun::lang {

struct Location {
  std::string file;
  int line = 0;
};

// The places in the project that the item names, the one where it went wrong first.
std::vector<Location> locations_of(const Item& item, const workspace::ProjectFiles& files);
// The one line that says what went wrong.
std::string headline_of(const Item& item);
// The module that could not be found, if that is what went wrong.
std::string missing_module(const Item& item);
// It failed because something that it names does not exist, and so before it could check anything.
bool lacks_a_name(const Item& item);

}  // namespace korun::lang
