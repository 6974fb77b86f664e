#include "util/core/encoding.hpp"

#include <iconv.h>

#include "util/core/text.hpp"

namespace korun {

Result<std::string> decode_text(std::string bytes, std::string_view name) {
  const bool is_wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::string text(bytes.size() * (is_wide ? 2 : 1), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  // The C library has UTF-16 in a module that a minimal system may lack.
  auto* converter = iconv_open("UTF-8", is_wide ? "UTF-16" : "UTF-8");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
  }
  text.resize(text.size() - room);
  if (unread > 0 || text.contains('\0')) {
    return fail(Fault::bad_input, "line {} of {} is not UTF-8 text; save the file as UTF-8",
                std::ranges::count(text.substr(0, text.find('\0')), '\n') + 1, name);
  }
  return replace_all(replace_all(without_bom(text), "\r\n", "\n"), "\r", "\n");
}

}  // namespace korun
