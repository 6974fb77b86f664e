#pragma once

#include <set>

#include "util/core/text.hpp"

namespace korun::verify {

// The words that say what a ticket is about. `exportCsv`, `export_csv` and "CSV exports" have the same ones.
class TicketWords {
 public:
  void add(std::string_view text);
  bool empty() const { return stems_.empty(); }
  bool occur_in(std::string_view text) const;

 private:
  std::set<std::string> stems_;
};

}  // namespace korun::verify
