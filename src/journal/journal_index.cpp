#include "journal/journal_index.hpp"

#include <unistd.h>

#include <cstring>

#include "util/core/hash.hpp"

namespace korun::journal {
namespace {

constexpr off_t block_size = off_t{256} << 10U;
constexpr off_t worth_indexing = off_t{2} << 20U;

std::array<std::size_t, 3> bloom_bits(std::string_view value) {
  const std::size_t hash = std::hash<std::string_view>()(value);
  const std::size_t size = JournalBlock().bloom.size();
  return {hash % size, (hash >> 16U) % size, (hash >> 32U) % size};
}

std::string bytes_at(const Fd& file, off_t from, off_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(0, pread(file.get(), bytes.data(), bytes.size(), from)));
  return bytes;
}

// An append leaves these bytes as they are. Turning the file over, or cutting lines out of it, does not.
std::string stamp_of_journal(const Fd& file, off_t end) {
  constexpr off_t sample = 1024;
  return sha256_hex("1" + bytes_at(file, 0, sample) + bytes_at(file, std::max<off_t>(0, end - sample), sample));
}

// A key of that name deeper in a record counts too, which does no harm.
JournalBlock summarise_block(std::string_view text, off_t end) {
  JournalBlock block{end};
  const auto add = [&](std::string_view value) {
    for (const std::size_t bit : bloom_bits(value)) block.bloom.set(bit);
  };
  for (const std::string_view key : {"\"corr\"", "\"ticket\"", "\"event_type\""}) {
    std::string_view rest = text;
    while (const auto* found = static_cast<const char*>(memmem(rest.data(), rest.size(), key.data(), key.size()))) {
      rest.remove_prefix(found - rest.data() + key.size());
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(": \t")));
      std::size_t close = 1;
      while (close < rest.size() && rest[close] != '"') close += rest[close] == '\\' ? 2 : 1;
      const std::string_view value = rest.substr(0, close + 1);
      add(value);
      if (key == "\"event_type\"" && value != "\"control.command\"") add(not_a_command);
    }
  }
  return block;
}

std::vector<JournalBlock> saved_blocks(const Fd& file, const Path& index) {
  const std::string bytes = read_file(index).value_or("");
  std::vector<JournalBlock> blocks(bytes.size() / sizeof(JournalBlock));
  if (blocks.empty()) return {};
  std::memcpy(blocks.data(), bytes.data(), blocks.size() * sizeof(JournalBlock));
  const bool holds = blocks.front().end > 0 && std::ranges::is_sorted(blocks, {}, &JournalBlock::end) &&
                     bytes.ends_with(stamp_of_journal(file, blocks.back().end));
  return holds ? blocks : std::vector<JournalBlock>();
}

}  // namespace

bool JournalBlock::may_hold(std::string_view value) const {
  return std::ranges::all_of(bloom_bits(value), [&](std::size_t bit) { return bloom.test(bit); });
}

std::vector<JournalBlock> journal_blocks(const Fd& file, const Path& path, off_t size, bool extends) {
  const Path index = Path(path).replace_extension(".index");
  if (size < worth_indexing || real_path(index) != index) return {};
  std::vector<JournalBlock> blocks = saved_blocks(file, index);
  off_t from = blocks.empty() ? 0 : blocks.back().end;
  if (from > size) return {};
  if (!extends || size - from < worth_indexing) return blocks;
  for (off_t wanted = block_size; from + wanted <= size && wanted <= 256 * block_size;) {
    const std::string text = bytes_at(file, from, wanted);
    const std::size_t whole_lines = text.rfind('\n') + 1;
    wanted = whole_lines == 0 ? 2 * wanted : block_size;
    from += static_cast<off_t>(whole_lines);
    if (whole_lines > 0) blocks.push_back(summarise_block({text.data(), whole_lines}, from));
  }
  const std::string bytes(reinterpret_cast<const char*>(blocks.data()), blocks.size() * sizeof(JournalBlock));
  std::ignore = write_file(index, bytes + stamp_of_journal(file, from), Durability::cached);
  return blocks;
}

}  // namespace korun::journal
