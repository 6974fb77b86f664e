#include "lang/support_files.hpp"

#include "workspace/stamps.hpp"

namespace korun::lang {
namespace {

constexpr std::string_view node_reporter_text =
#include "lang/node_reporter.mjs.inc"
    ;
constexpr std::string_view mocha_reporter_text =
#include "lang/mocha_reporter.cjs.inc"
    ;
constexpr std::string_view install_requirements_text =
#include "lang/install_requirements.py.inc"
    ;
constexpr std::string_view check_syntax_text =
#include "lang/check_syntax.py.inc"
    ;

}  // namespace

Result<> write_support_files(const Path& folder) {
  for (const auto& [name, text] : {std::pair("node_reporter.mjs", node_reporter_text),
                                   {"mocha_reporter.cjs", mocha_reporter_text},
                                   {"install_requirements.py", install_requirements_text},
                                   {"check_syntax.py", check_syntax_text}}) {
    TRY(remove_tree(folder / name));
    TRY(workspace::create_content(folder / name, {FileMode::plain, std::string(text)}));
  }
  return {};
}

}  // namespace korun::lang
