#include "util/secrets/secret_finder.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/csv.hpp"
#include "util/formats/dotenv.hpp"
#include "util/formats/jsonc.hpp"
#include "util/formats/yaml.hpp"
#include "util/secrets/secret_list.hpp"
#include "util/secrets/secret_words.hpp"

namespace korun {
namespace {

// Most lines of most files are passed over for lack of one of these.
const Pattern& telling_word() {
  static const Pattern word(
      "(?i)pass|pw|psk|secret|credential|key|token|auth|bearer|salt|pepper|cookie|dsn|webhook|"
      "login|mysql|curl|jdbc");
  return word;
}

// Windows editors save as UTF-16, of which the ASCII characters are enough here. Empty for a binary file.
std::string as_text(std::string_view bytes) {
  const bool is_wide = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  if (!is_wide && bytes.contains('\0')) return "";
  std::string text(is_wide ? bytes.substr(2) : without_bom(bytes));
  std::erase(text, '\0');
  return replace_all(text, "\r\n", "\n");
}

std::string without_escapes(std::string_view text) {
  static const Pattern escape(R"(\\([\\"']))");
  std::string plain = escape.replace_all(text, R"(\1)");
  for (const auto& [entity, letter] : {std::pair("&lt;", "<"), {"&gt;", ">"}, {"&quot;", "\""}, {"&amp;", "&"}})
    plain = replace_all(plain, entity, letter);
  return plain;
}

// A name and then a quoted value, as in source code, TOML, XML's attributes and SQL; or an element of XML.
void add_quoted_values(std::string_view line, SecretList& list) {
  static const std::string value = R"re([bru]?(?:"""|''')?(?:"((?:[^"\\]|\\.)+)"|'((?:[^'\\]|\\.)+)'))re";
  static const std::array forms = {
      Pattern(R"re(([\w.-]+)["']?\]?(?:: *\w+)?\s*(?:=>|:=|\?=|[:=])\s*(?:""|'')?)re" + value),
      Pattern(R"re((?:\(\s*["']|["']--)([\w.-]+)["']\s*,\s*)re" + value),
      Pattern(R"re((?i)\b(?:name|key)=["']([\w.:-]+)["']\s+value=)re" + value),
      Pattern(R"re((?i)\b(password)\s+)re" + value),
      Pattern(R"re(<([\w.:-]+)(?:\s[^<>]*)?>(?:<!\[CDATA\[(.+?)\]\]>|([^<>]+))</)re")};
  for (const auto& form : forms) {
    for (const auto& found : form.find_all(line)) {
      const std::string written = fmt::format("{}{}", found[2], found[3]);
      list.add_named(found[1], written);
      if (const std::string plain = without_escapes(written); plain != written) list.add_named(found[1], plain);
    }
  }
}

// Inside a connection string, a query or a command line.
void add_inner_values(std::string_view line, SecretList& list) {
  static const Pattern inner(R"re((?:^|["';&?]|\s|--|-D)([\w.-]+)=([^\s;&"'(),]+)(?:$|[\s;&"']))re");
  for (std::size_t from = 0; const auto found = inner.find(line, from);) {
    if (meaning_of_name((*found)[1]) == NameSays::secret) list.add_named((*found)[1], (*found)[2]);
    from = static_cast<std::size_t>((*found)[2].end() - line.begin());
  }
}

// After a flag or a shell's word for setting a variable, or beside a user's name.
void add_arguments(std::string_view line, SecretList& list) {
  static const Pattern named(R"re((?:--|\bset(?:env)? +(?:-\w+ +)*)([\w-]+) +["']?([^\s"'$-][^\s"']*))re");
  static const Pattern placed(
      R"re(\bmysql\w*\b.*\s-p["']?([^\s"']+)|\s(?:-u|--user) +["']?[\w.@-]+:([^\s"']+)|)re"
      R"re(jdbc:\w+:\w+:\w+/([^\s@]+)@|(?i:login|auth)\s*=?\s*\(\s*["'][^"']+["']\s*,\s*["']([^"']+))re");
  for (const auto& found : named.find_all(line)) {
    if (meaning_of_name(found[1]) == NameSays::secret && !has_only_letters(found[2]))
      list.add_named(found[1], found[2]);
  }
  for (const auto& found : placed.find_all(line))
    list.add_password(fmt::format("{}{}{}{}", found[1], found[2], found[3], found[4]));
}

// A name and then the rest of the line, as in INI, properties, YAML, .netrc and a note to oneself.
void add_bare_value(std::string_view line, bool is_log, SecretList& list) {
  static const Pattern plain_words("^[a-z_ ]+$");
  static const Pattern assigned(R"re(([\w.-]+)\**[ \t]*(?:[?:]?=|:)\**[ \t]+([^\s"'].*)$|([\w.-]+) *=([^\s"'].*)$|)re"
                                R"re(^\s*([\w.-]+):([^\s"'/].*)$)re");
  static const Pattern spaced(R"re(^\s*([\w.-]+)[ \t]+([^\s"'=:]\S*?);?\s*$|\s(password)\s+(?:is\s+)?(\S+))re");
  static const Pattern comment(R"(\s+[#;].*$)");
  static const Pattern test_result(R"(\bPASS[: ] *[^ =])");
  if (test_result.found_in(line)) return;
  if (const auto found = assigned.find(line)) {
    const std::string name = fmt::format("{}{}{}", (*found)[1], (*found)[3], (*found)[5]);
    const std::string rest = fmt::format("{}{}{}", (*found)[2], (*found)[4], (*found)[6]);
    const std::string value = comment.replace_all(rest, "");
    // As in "Reset password: requested".
    if (is_log && plain_words.found_in(value)) return;
    // Not every format has such comments.
    if (value != rest) list.add_named(name, rest);
    list.add_named(name, value.starts_with('`') ? replace_all(value, "`", "") : value);
  } else if (const auto words = spaced.find(line)) {
    // In a sentence, any word may follow "password".
    if (!(*words)[3].empty() && !line.contains("login ") && has_only_letters((*words)[4])) return;
    list.add_named(fmt::format("{}{}", (*words)[1], (*words)[3]), fmt::format("{}{}", (*words)[2], (*words)[4]));
  }
}

void add_by_lines(std::string_view path, std::string_view text, bool is_private, SecretList& list) {
  // In code, a value without quotes is an expression.
  const bool is_code = is_named_as_code(path) || path.ends_with(".json") || path.ends_with(".xml");
  const bool is_log = path.contains(".log") || path.ends_with(".out") || path.contains("logs/");
  for (const auto line : split_lines(text)) {
    if (!is_private && !telling_word().found_in(line)) continue;
    add_quoted_values(line, list);
    add_arguments(line, list);
    if (!is_code || line.contains(";Password=") || line.contains(" password=")) add_inner_values(line, list);
    if (!is_code) add_bare_value(line, is_log, list);
  }
}

void add_by_parser(std::string_view path, std::string_view text, SecretList& list) {
  const bool is_yaml = path.contains(".yml") || path.contains(".yaml");
  // Looking a key up takes linear time, and the lines of a larger file are searched all the same.
  if (text.size() > std::size_t{256} << 10U) return;
  if (!is_yaml && !trim(text).starts_with('{') && !path.ends_with(".json")) return;
  list.add_json((is_yaml ? parse_yaml(text, "") : parse_jsonc(text, "")).value_or(Json()));
}

// Where a value's place, and no name beside it, shows what it is.
void add_by_place(std::string_view path, std::string_view text, SecretList& list) {
  static const Pattern private_key(R"((?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)-----END)");
  static const Pattern in_sql(R"((?i)identified\s+(?:with\s+\w+\s+)?by\s+'([^']+)')");
  static const Pattern in_plist(R"(<key>([^<]+)</key>\s*<string>([^<]+)</string>)");
  static const Pattern in_powershell(R"re(\$env:(\w+)\s*=\s*["']([^"']+))re");
  static const Pattern last_field(R"((?m)^(?:[^:\n]*:){4}(.+)$|^[^:\n]+:(.+)$)");
  for (const auto& found : private_key.find_all(text)) list.add_password(replace_all(found[1], "\\n", "\n"));
  for (const auto& found : in_sql.find_all(text)) list.add_password(found[1]);
  for (const auto* form : {&in_plist, &in_powershell}) {
    for (const auto& found : form->find_all(text)) list.add_named(found[1], found[2]);
  }
  if (!path.contains("pgpass") && !path.contains("htpasswd")) return;
  for (const auto& found : last_field.find_all(text)) list.add_password(fmt::format("{}{}", found[1], found[2]));
}

// The first row names the columns.
void add_table(const std::vector<Strings>& rows, SecretList& list) {
  for (std::size_t column = 0; !rows.empty() && column < rows[0].size(); ++column) {
    if (meaning_of_name(trim(rows[0][column])) != NameSays::secret) continue;
    for (const auto& row : std::span(rows).subspan(1)) {
      if (column < row.size()) list.add_password(replace_all(row[column], "`", ""));
    }
  }
}

void add_by_column(std::string_view path, std::string_view text, SecretList& list) {
  for (const char separator : path.ends_with(".csv") || path.ends_with(".tsv") ? std::string_view(",;\t") : "") {
    std::vector<Strings> rows;
    // One stray quote must not hide the passwords on the other lines.
    for (const auto part : parse_csv(text, separator) ? std::vector{text} : split_lines(text)) {
      for (auto& row : parse_csv(part, separator).value_or(std::vector<CsvRow>())) rows.push_back(std::move(row.cells));
    }
    if (!rows.empty() && (rows[0].size() > 1 || rows[0][0].find_first_of(",;\t") == std::string::npos))
      add_table(rows, list);
  }
  std::vector<Strings> table;
  for (const auto line : split_lines(path.ends_with(".md") ? text : "")) {
    const auto cells = split(line, '|');
    if (!line.starts_with('|')) add_table(std::exchange(table, {}), list);
    if (line.starts_with('|') && line.find_first_not_of("|-: ") != std::string_view::npos)
      table.emplace_back(cells.begin(), cells.end());
  }
  add_table(table, list);
}

// A file that is kept for credentials may hold one with no name at all.
void add_nameless(std::string_view text, SecretList& list) {
  static const Pattern lone_word(R"((?m)^[ \t]*([^\s=:#;\[<{"-][^\s=:]*=*)[ \t]*$)");
  static const Pattern long_word(R"([\w+/-][\w+/.-]{19,}=*)");
  static const Pattern pair(R"((?m)^[\w.@-]+:([^\s/]\S*)$)");
  for (const auto* form : {&lone_word, &pair}) {
    for (const auto& found : form->find_all(text)) list.add_password(found[1]);
  }
  for (const auto& found : long_word.find_all(text)) {
    if (found[0].find_first_of("0123456789") != std::string_view::npos) list.add_named("", found[0]);
  }
}

bool is_environment_file(std::string_view path) {
  static const Pattern name(R"((?i)(^|/)(\.env(rc|[._-][^/]*)?|[^/]+\.env|\.flaskenv|\.dev\.vars)$)");
  return name.found_in(path);
}

}  // namespace

bool is_named_for_secrets(std::string_view path) {
  static const Pattern name(
      R"((?i)(^|[^a-z])(secrets?|credentials?|creds|passwords?|passwd|pass|pw|token|(api_?)?keys?)([^a-z/][^/]*)?$|)"
      R"((^|/)\.?(secrets?|credentials)/[^/]+$|(^|/)(\.netrc|\.pgpass|auth\.json|id_[a-z0-9]+)$|)"
      R"(service.?account[^/]*\.json$|\.(pem|hmac)$)");
  static const Pattern sample(R"(\.(pub|example|sample|template|dist)$)");
  return (name.found_in(path) || is_environment_file(path)) && !is_named_as_code(path) && !sample.found_in(path);
}

bool is_named_for_settings(std::string_view path) {
  static const Pattern name(R"((?i)(local|conf|settings|secret|credential|passw|auth|private)[^/]*$|conf(ig)?/[^/]*$|)"
                            R"(\.(ini|cfg|cnf|toml|properties|ya?ml|tfvars|tfstate)$|(^|/)\.\w+rc$)");
  return name.found_in(path) || is_named_for_secrets(path);
}

bool is_named_as_code(std::string_view path) {
  static const Pattern code(R"(\.(py|pyi|[cm]?[jt]sx?|go|rs|rb|php|java|kts?|cs|c|h|cc|cpp|hpp|lua|exs?|swift|sql|map|)"
                            R"(html?|css)(~|\.(bak|orig|old|rej))?$)");
  return code.found_in(path);
}

std::vector<Secret> secrets_in_file(std::string_view path, std::string_view bytes, bool is_private) {
  const std::string text = as_text(bytes);
  if (trim(text).empty()) return {};
  is_private = is_private || is_named_for_secrets(path);
  using enum SecretList::Purpose;
  SecretList list(is_environment_file(path) ? environment : is_private ? secrets : any);
  list.add_from_urls(text);
  add_by_place(path, text, list);
  if (!is_private && !telling_word().found_in(text)) return list.take();
  add_by_parser(path, text, list);
  add_by_lines(path, text, is_private, list);
  add_by_column(path, text, list);
  if (is_environment_file(path)) {
    for (const auto& [name, value] : parse_dotenv(text)) list.add_named(name, value);
  } else if (is_private) {
    add_nameless(text, list);
  }
  return list.take();
}

std::vector<Secret> secrets_in_json(const Json& value) {
  SecretList list;
  list.add_json(value);
  return list.take();
}

std::vector<Secret> secrets_in_environment() {
  static const Pattern key_name(R"((?i)(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASS(WORD|WD|PHRASE)?)$|^PGPASSWORD$)");
  SecretList list;
  for (const auto& [name, value] : own_environment()) {
    if (value.size() >= shortest_embedded_secret && key_name.found_in(name)) list.add_password(value);
    if (value.contains('@')) list.add_from_urls(value);
  }
  return list.take();
}

std::vector<Secret> secrets_of_key(std::string_view value) {
  SecretList list;
  if (value.size() >= shortest_embedded_secret) list.add_password(value);
  return list.take();
}

}  // namespace korun
