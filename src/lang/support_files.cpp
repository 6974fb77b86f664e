#include "lang/support_files.hpp"

#include "workspace/stamps.hpp"

namespace korun::lang {

Result<> write_support_files(const Path& folder) {
  static constexpr auto files = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "lang/support.inc"
  });
  for (const auto& [name, text] : files) {
    TRY(remove_tree(folder / name));
    TRY(workspace::create_content(folder / name, {FileMode::plain, std::string(text)}));
  }
  return {};
}

}  // namespace korun::lang
