#pragma once

#include <bitset>

#include "util/os/files.hpp"

// Tells which parts of a large journal a query need not read. It is a cache, and may be deleted at any time.
namespace korun::journal {

// Stands for every event that is not a control.command.
constexpr std::string_view not_a_command = "not a command";

// Whole lines, from the end of the block before.
struct JournalBlock {
  off_t end = 0;
  std::bitset<8192> bloom;

  // `value` is the JSON text of a corr, a ticket or a kind.
  bool may_hold(std::string_view value) const;
};

// Blocks from the start of the file to near its end; none for a small file. They are read from the index beside `path`.
// If it `extends`, what has been added is indexed too, and saved.
std::vector<JournalBlock> journal_blocks(const Fd& file, const Path& path, off_t size, bool extends);

}  // namespace korun::journal
