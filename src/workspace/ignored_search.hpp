#pragma once

#include "workspace/listing.hpp"

// Which files are searched for secrets, by their paths from the repository's root. A build or a data set must not make
// that slow, so their number and their sizes are bounded, most tightly for names that suggest no secrets or settings.
namespace korun::workspace {

constexpr std::int64_t largest_searched_file = std::int64_t{1} << 20U;

// Of files that lie among the project's own.
Strings files_to_search(const std::vector<Walked::File>& files);
// Of those inside the listing's ignored folders, shallow ones first. Installed packages and caches are passed over.
Strings files_to_search_in_folders(const Site& site, const Listing& listing);

}  // namespace korun::workspace
