#include "ide/borrowed_keys.hpp"

#include <utf8proc.h>

#include "ide/desktop.hpp"
#include "util/core/pattern.hpp"

namespace korun::ide {
namespace {

Strings key_symbols_of(std::string_view text) {
  Strings symbols;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
    if (size <= 0) break;
    text.remove_prefix(size);
    if (std::string symbol = fmt::format("U{:04X}", point); !has(symbols, symbol)) symbols.push_back(std::move(symbol));
  }
  return symbols;
}

}  // namespace

Result<> BorrowedKeys::borrow_for(std::string_view text, const std::stop_token& stop) {
  if (unused_.empty()) {
    static const Pattern empty_code(R"((?m)^keycode +(\d+) =\s*$)");
    const std::string keymap = TRY(run_desktop_tool({"xmodmap", "-pke"}, stop));
    for (const auto& groups : empty_code.find_all(keymap)) unused_.emplace_back(groups[1]);
  }
  const Strings wanted = key_symbols_of(text);
  if (wanted.size() > unused_.size()) return fail("too few key codes are unused");
  const auto is_new = [&](const std::string& symbol) { return !has(symbols_, symbol); };
  if (symbols_.size() + std::ranges::count_if(wanted, is_new) > unused_.size()) give_back();
  std::string script;
  for (const auto& symbol : wanted) {
    if (!is_new(symbol)) continue;
    // Twice, or X takes a capital for the shifted form of a small letter.
    script += fmt::format("keycode {0} = {1} {1}\n", unused_[symbols_.size()], symbol);
    symbols_.push_back(symbol);
  }
  if (!script.empty()) TRY(run_desktop_tool({"xmodmap", "-"}, stop, script));
  return {};
}

void BorrowedKeys::give_back() {
  if (symbols_.empty()) return;
  // Nothing tells when a program has read its keys.
  sleep_for(std::chrono::seconds(2), {});
  std::string script;
  for (std::size_t at = 0; at < symbols_.size(); ++at) script += fmt::format("keycode {} =\n", unused_[at]);
  symbols_.clear();
  std::ignore = run_desktop_tool({"xmodmap", "-"}, {}, script);
}

}  // namespace korun::ide
