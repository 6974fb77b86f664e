#pragma once

#include "util/formats/codec.hpp"

namespace korun {

// A part of a change, such as one statement or one new definition, and what speaks for it.
struct Piece {
  enum class Status { unaccounted, near, neutral, needed };

  // From 1. Both are 0 where the piece has no line.
  struct Lines {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  std::string file;
  Status status = Status::unaccounted;
  std::string reason;  // for a needed one, the test that needs it
  Lines added;         // in the new file
  Lines removed;       // in the old

  // "calc.py:3-5", or "calc.py, old line 7" if it only removes.
  std::string place() const;
};
std::span<const std::string_view> names_of(Piece::Status);

using Pieces = std::vector<Piece>;

void members(Piece& piece, const auto& member) {
  member("file", piece.file);
  member("status", piece.status);
  member("reason", piece.reason);
  member("first_line", piece.added.first);
  member("last_line", piece.added.last);
  member("old_first_line", piece.removed.first);
  member("old_last_line", piece.removed.last);
}

}  // namespace korun
