#include "util/secrets/secrets.hpp"

#include <atomic>

#include "util/core/pattern.hpp"
#include "util/secrets/secret_finder.hpp"

namespace korun {
namespace {

// So many characters of a secret, before or after "...", are taken for a part of it.
constexpr std::size_t telling_size = 6;

std::atomic<bool>& masked_flag() {
  static std::atomic<bool> flag = false;
  return flag;
}

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

std::size_t find_secret(std::string_view text, std::string_view value, std::size_t from = 0) {
  std::size_t at = text.find(value, from);
  for (; at != std::string_view::npos && value.size() < shortest_embedded_secret; at = text.find(value, at + 1)) {
    const std::size_t end = at + value.size();
    // In JSON, "\n" comes before the first word of a line.
    const bool starts = at == 0 || !is_word_byte(text[at - 1]) || (at > 1 && text[at - 2] == '\\');
    if (starts && (end == text.size() || !is_word_byte(text[end]))) break;
  }
  return at;
}

std::string without_secret(std::string_view text, std::string_view value) {
  std::string result;
  std::size_t from = 0;
  for (std::size_t at = 0; (at = find_secret(text, value, from)) != std::string_view::npos; from = at + value.size())
    result.append(text.substr(from, at - from)).append(secret_mask);
  return result.append(text.substr(from));
}

// Test runners shorten a long string to its two ends. These are the longest that stand at a "..." in the text.
Strings ends_at_dots(std::string_view text, std::string_view value) {
  Strings ends;
  if (value.size() < shortest_embedded_secret) return ends;
  const bool has_start = text.contains(value.substr(0, telling_size));
  const bool has_end = text.contains(value.substr(value.size() - telling_size));
  for (std::size_t size = value.size() - 1; (has_start || has_end) && size >= telling_size; --size) {
    for (auto end :
         {fmt::format("{}...", value.substr(0, size)), fmt::format("...{}", value.substr(value.size() - size))}) {
      if (text.contains(end)) ends.push_back(std::move(end));
    }
  }
  return ends;
}

std::string without_vendors_keys(std::string text) {
  // Nobody names a key that is written in a source file, but vendors give theirs a shape.
  static const Pattern vendors_key(
      R"(\b(?:sk-[\w-]*[A-Za-z0-9]{20}[\w-]*|gh[pousr]_\w{36,}|github_pat_\w{50,}|AKIA[0-9A-Z]{16}|AIza[\w-]{35}|xox[abp]-[\w-]{30,}))");
  return vendors_key.found_in(text) ? vendors_key.replace_all(text, secret_mask) : std::move(text);
}

std::string without_secrets(std::string text, const Strings& values) {
  for (const auto& value : values) text = without_secret(text, value);
  return without_vendors_keys(std::move(text));
}

}  // namespace

Secrets Secrets::from_environment() {
  Secrets secrets;
  secrets.own_ = secrets_in_environment();
  return secrets;
}

bool Secrets::any_was_masked() { return masked_flag(); }

void Secrets::add(std::string_view value) {
  if (std::ranges::find(own_, value, &Secret::text) == own_.end()) append(own_, secrets_of_key(value));
}

Strings Secrets::values_where(const std::function<bool(std::string_view)>& test) const {
  Strings values;
  const auto take = [&](const std::vector<Secret>& secrets) {
    for (const auto& [text, may_be_ordinary] : secrets) {
      if (test(text) && !(may_be_ordinary && source_ && source_->is_public(text))) values.push_back(text);
    }
  };
  take(own_);
  if (source_) take(*source_->secrets());
  std::ranges::stable_sort(values, std::greater(), &std::string::size);
  return values;
}

Strings Secrets::found_in(std::string_view text) const {
  return values_where([&](std::string_view value) { return find_secret(text, value) != std::string_view::npos; });
}

std::string Secrets::mask_whole(std::string text) const {
  const std::size_t masks = count_masks(text);
  const Strings values = found_in(text);
  text = without_secrets(std::move(text), values);
  if (count_masks(text) > masks) masked_flag() = true;
  return text;
}

std::size_t Secrets::count_in(std::string_view text) const {
  const std::string plain = replace_all(text, secret_mask, " ");
  return count_masks(without_secrets(plain, found_in(plain)));
}

void Secrets::read_files_named_in(std::string_view text) const {
  if (source_) source_->read_files_named_in(text);
}

std::string Secrets::mask(std::string text) const {
  text = mask_whole(std::move(text));
  if (!text.contains("...")) return text;
  for (const auto& value : values_where([&](std::string_view each) { return !ends_at_dots(text, each).empty(); })) {
    for (const auto& end : ends_at_dots(text, value))
      text = replace_all(text, end, end.starts_with("...") ? "...<redacted>" : "<redacted>...");
    masked_flag() = true;
  }
  return text;
}

std::size_t Secrets::settled_length(std::string_view text) const {
  const auto is_in_word = [&](std::size_t at) { return is_word_byte(text[at]) || text[at] == '-'; };
  const auto found = source_ ? source_->secrets() : std::make_shared<const std::vector<Secret>>();
  std::size_t longest = 1;
  for (const auto* secrets : {&own_, found.get()}) {
    for (const auto& each : *secrets) longest = std::max(longest, each.text.size());
  }
  std::size_t length = text.size();
  for (std::size_t at = length; at-- > 0;) {
    if (length - at > longest) break;
    const auto crosses_the_cut = [&](const Secret& each) {
      return at + each.text.size() > length && each.text.starts_with(text.substr(at, each.text.size()));
    };
    // Any word may turn out to be a vendor's key.
    const bool cuts_a_word = at + 1 == length && is_in_word(at) && (length == text.size() || is_in_word(length));
    if (cuts_a_word || std::ranges::any_of(own_, crosses_the_cut) || std::ranges::any_of(*found, crosses_the_cut))
      length = at;
  }
  return length;
}

std::size_t count_masks(std::string_view text) {
  std::size_t count = 0;
  for (auto at = text.find(secret_mask); at != std::string_view::npos; at = text.find(secret_mask, at + 1)) ++count;
  return count;
}

std::string without_credentials(std::string_view text) {
  static const Pattern in_header(
      R"((?i)((?:authorization|x-api-key|api-key|[\w-]*-token): *(?:bearer |basic |token )?)[\w.~+/=-]{8,})");
  static const Pattern in_url(R"((://[^/\s:@]+:)[^/\s@$]+@)");
  static const Pattern in_json(R"re((?i)("[\w-]*(?:password|passwd|secret|token|api_?key)" *: *")(?:\\.|[^"\\$])+")re");
  return in_json.replace_all(in_url.replace_all(in_header.replace_all(text, R"(\1<redacted>)"), R"(\1<redacted>@)"),
                             R"(\1<redacted>")");
}

void Secrets::mask_strings_in(Json& value) const {
  if (value.is_string()) value = mask(value.get<std::string>());
  if (!value.is_structured()) return;
  for (auto& each : value) mask_strings_in(each);
}

}  // namespace korun
