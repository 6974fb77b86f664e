#include "tickets/store/store_news.hpp"

#include "util/core/hash.hpp"
#include "util/formats/shell.hpp"
#include "util/formats/yaml.hpp"

namespace korun::tickets {

Result<> rescue_tickets(const Path& folder, const Json& records, std::string_view are) {
  if (records.empty()) return {};
  const std::string text = emit_yaml({{"tickets", records}});
  const std::string name = sha256_hex(text).substr(0, 8);
  const Path file = folder.parent_path() / "rescued" / name / "tickets.yaml";
  TRY(write_file(file, text));
  return write_file(folder / "news" / name,
                    fmt::format("{} {}. To have them here again: korun ticket import --source rescued --from {}",
                                count_of(records.size(), "ticket"), are, shell_quote(file.native())));
}

Strings take_store_news(const Path& folder) {
  Strings news;
  for (const auto& name : names_in(folder / "news")) {
    auto text = read_file(folder / "news" / name);
    if (text && remove_tree(folder / "news" / name)) news.push_back(*std::move(text));
  }
  return news;
}

}  // namespace korun::tickets
