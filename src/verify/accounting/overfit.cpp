#include "verify/accounting/overfit.hpp"

#include "lang/syntax/grammar.hpp"

namespace korun::verify {
namespace {

constexpr std::size_t most_searched_files = 2000;

bool is_number(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) != 0;
}

// Empty if the token is no literal. A regular expression that spells out one text has that as its value.
std::string value_of(const lang::SyntaxNode& token) {
  static const Pattern decoration(R"(^\^|\$$|\\([^\w\s]))");
  const bool is_text = token.type == "regex_pattern" || token.type == "string_fragment";
  if (!token.is(lang::Role::string) && !is_text)
    return std::string(token.is_token && is_number(token.text) ? token.text : "");
  const std::size_t quote = is_text ? 0 : std::min(token.text.find_first_of("\"'`"), token.text.size());
  return decoration.replace_all(lang::unquoted(token.text.substr(quote)), "\\1");
}

// Any code and any test may have these.
bool is_trivial(std::string_view value) {
  static const Pattern trivial(R"(^([01](\.0)?|[^\d]?|\W{2,3}|(\\\w)+)$)");
  return trivial.found_in(value);
}

// More like a sample of data than like a keyword or a sentence.
bool is_sample(std::string_view value) {
  static const Pattern keyword(R"(^\W{0,2}([A-Za-z_][A-Za-z_-]*\d{0,2}|[A-Z ]+)\W{0,2}$)");
  static const Pattern placeholder(R"((?i)^\W*(foo|bar|baz|qux|abc|hello|test|alice|bob|example))");
  static const Pattern sentence(R"(^\W?[A-Za-z']+[,:]?( \S+){2,}$)");
  if (placeholder.found_in(value)) return true;
  return value.size() >= (is_number(value) ? 3 : 4) && !keyword.found_in(value) && !sentence.found_in(value);
}

const lang::SyntaxNode* first_with(const lang::SyntaxNode& node, lang::Role role) {
  const auto found = node.find(role);
  return found.empty() ? nullptr : found.front();
}

// What a function does with its input.
struct InputUse {
  bool has_parameters = false;
  bool uses_parameters = false;
  bool is_constant = true;

  explicit InputUse(const lang::SyntaxNode& function) {
    const lang::SyntaxNode* body = first_with(function, lang::Role::function_body);
    const lang::SyntaxNode* parameters = first_with(function, lang::Role::parameters);
    const lang::Names used = body == nullptr ? lang::Names() : names_mentioned_in(all_nodes_of(*body));
    is_constant = body == nullptr || std::ranges::none_of(all_nodes_of(*body), [&](const lang::SyntaxNode* node) {
                    return is_name_token(*node) || (node->is(lang::Role::string) && node->text.contains('{'));
                  });
    if (parameters == nullptr || body == nullptr) return;
    parameters->walk([&](const lang::SyntaxNode& node) {
      const bool is_parameter =
          node.type == "identifier" && node.text != "self" && node.text != "cls" && !node.text.starts_with('_');
      has_parameters = has_parameters || is_parameter;
      uses_parameters = uses_parameters || (is_parameter && used.contains(node.text));
      return !node.is(lang::Role::annotation);
    });
  }
};

class OverfitChecker {
 public:
  OverfitChecker(const DiffPiece& piece, const TestValues& tests, const InspectionRules& rules)
      : piece_(piece), tests_(tests), rules_(rules) {}

  std::string check() const {
    if (piece_.gains(lang::Role::catch_all)) return "it catches every error, and so hides the cause";
    if (silences_error()) return "it goes on in silence where the code gave an error";
    if (std::string ignored = ignored_input(); !ignored.empty()) return ignored;
    Strings selectors;
    Strings results;
    for (const lang::SyntaxNode* token : piece_.after.own_tokens) {
      const std::string value = value_of(*token);
      if (!is_from_test(value) || is_bound(*token)) continue;
      if (is_selector(*token)) {
        add_missing(selectors, {value});
      } else if (!is_under(*token, lang::Role::guard) && !is_under(*token, lang::Role::output)) {
        add_missing(results, {value});
      }
    }
    return judge(selectors, results);
  }

 private:
  std::string judge(const Strings& selectors, const Strings& results) const {
    const auto quoted = [](const std::string& value) {
      return is_number(value) ? value : "\"" + shorten(value, 40) + "\"";
    };
    const auto is_new_sample = [&](const std::string& value) { return is_sample(value) && !is_in_old_code(value); };
    const auto is_other_result = [&](const std::string& value) { return !has(selectors, value); };
    const auto sample = std::ranges::find_if(selectors, is_new_sample);
    if (sample != selectors.end()) return fmt::format("it branches on {}, a value of its test", quoted(*sample));
    if (!selectors.empty() && (std::ranges::any_of(results, is_other_result) ||
                               std::ranges::count_if(selectors, [](const auto& each) { return is_number(each); }) > 1))
      return fmt::format("it branches on {} and other values of its test", quoted(selectors[0]));
    if (results.empty() || replaces_literal()) return "";
    const bool is_constant =
        std::ranges::none_of(piece_.after.own_tokens, [](const auto* each) { return is_name_token(*each); });
    const bool had_computation = piece_.before.whole == nullptr ? piece_.after.whole->text.starts_with("return")
                                                                : !piece_.before.own_names.empty();
    if (is_constant && had_computation)
      return fmt::format("it puts {}, a value of its test, in place of a computation", quoted(results[0]));
    const auto copied = std::ranges::find_if(results, is_new_sample);
    // One may be a part of a test's text by chance.
    if (copied == results.end() || is_new_entry() ||
        (!tests_.literals.contains(*copied) && std::ranges::count_if(results, is_new_sample) < 3))
      return "";
    return fmt::format("it holds {}, a value of its test", quoted(*copied));
  }

  // The test for the trouble stays, and its error goes.
  bool silences_error() const {
    const auto guards_in = [](const lang::SyntaxNode* function) { return function->find(lang::Role::guard).size(); };
    static const Pattern gives_error(R"(^(raise|throw)\b|[eE]rr)");
    const lang::SyntaxNode* old = piece_.before.whole;
    return old != nullptr && old->is(lang::Role::guard) && gives_error.found_in(old->text) && piece_.loosens_guard() &&
           piece_.after.function != nullptr && guards_in(piece_.after.function) < guards_in(piece_.before.function);
  }

  std::string ignored_input() const {
    if (piece_.after.function != nullptr) {
      const InputUse before(*piece_.before.function);
      const InputUse after(*piece_.after.function);
      if (after.is_constant && !before.is_constant) return "it makes its function give a constant";
      if (before.uses_parameters && after.has_parameters && !after.uses_parameters)
        return "it makes its function ignore its parameters";
    }
    if (!piece_.is_new_definition() || !piece_.after.whole->is(lang::Role::function, lang::Role::callable)) return "";
    const InputUse use(*piece_.after.whole);
    return use.has_parameters && !use.uses_parameters ? "it is a function that ignores its parameters" : "";
  }

  bool is_from_test(const std::string& value) const {
    if (is_trivial(value)) return false;
    if (piece_.before.function != nullptr) {
      const auto is_same = [&](const lang::SyntaxNode* node) { return value_of(*node) == value; };
      if (std::ranges::any_of(all_nodes_of(*piece_.before.function), is_same)) return false;
    }
    const auto has_it = [&](const std::string& text) { return text.contains(value); };
    return tests_.literals.contains(value) ||
           (is_sample(value) && (has_it(tests_.failures) || std::ranges::any_of(tests_.literals, has_it)));
  }

  bool is_under(const lang::SyntaxNode& token, lang::Role role) const {
    return std::ranges::any_of(piece_.after.nodes,
                               [&](const auto* node) { return node->is(role) && lies_within(token, *node); });
  }

  // As in `size > 65534`. A test of a limit must name it, and the code then serves all that lies beyond.
  bool is_bound(const lang::SyntaxNode& token) const {
    static const Pattern orders("^[<>]=?$");
    return std::ranges::any_of(piece_.after.nodes, [&](const lang::SyntaxNode* node) {
      const auto& parts = node->children;
      return parts.size() == 3 && orders.found_in(parts[1].text) && (&parts[0] == &token || &parts[2] == &token);
    });
  }

  // It is compared with, or is a key of a new table.
  bool is_selector(const lang::SyntaxNode& token) const {
    if (is_under(token, lang::Role::condition)) return true;
    return std::ranges::any_of(piece_.after.nodes, [&](const lang::SyntaxNode* node) {
      const auto& parts = node->children;
      if (parts.size() != 3 || !lies_within(token, *node)) return false;
      const bool is_key = (parts[1].text == ":" || parts[1].text == "=>") && lies_within(token, parts[0]);
      const bool had_table = std::ranges::count(piece_.before.nodes, node->type, &lang::SyntaxNode::type) > 0;
      return (is_key && node != piece_.after.whole && !had_table) || parts[1].text.starts_with("==") ||
             parts[1].text.starts_with("!=");
    });
  }

  bool replaces_literal() const {
    return !piece_.before.own_tokens.empty() &&
           std::ranges::none_of(piece_.before.own_tokens, [](const auto* each) { return is_name_token(*each); });
  }

  // Of a table that was there.
  bool is_new_entry() const {
    return (piece_.gap.first != nullptr && piece_.gap.first->is(lang::Role::entries)) ||
           (piece_.only_adds() && piece_.before.whole != nullptr && piece_.after.function == nullptr);
  }

  bool is_in_old_code(const std::string& value) const {
    std::size_t searched = 0;
    for (const auto& path : rules_.snapshot.matching("*" + Path(piece_.file->path).extension().native())) {
      if (rules_.judge_files.role_of(path) != JudgeFiles::Role::code) continue;
      if (++searched > most_searched_files) break;
      std::string text = rules_.snapshot.read(path);
      if (!text.contains(value)) continue;
      const auto syntax = lang::Syntax::parse(path, std::move(text));
      bool is_there = false;
      if (syntax) {
        syntax->root().walk([&](const lang::SyntaxNode& node) {
          is_there = is_there || value_of(node) == value;
          return !node.is(lang::Role::test_code, lang::Role::doc);
        });
      }
      if (is_there) return true;
    }
    return false;
  }

  const DiffPiece& piece_;
  const TestValues& tests_;
  const InspectionRules& rules_;
};

}  // namespace

void TestValues::add_literals_of(const lang::SyntaxNodes& nodes) {
  for (const lang::SyntaxNode* node : nodes) {
    if (std::string value = value_of(*node); !value.empty()) literals.insert(std::move(value));
  }
}

std::string how_it_overfits(const DiffPiece& piece, const TestValues& tests, const InspectionRules& rules) {
  return piece.is_whole_file() || !piece.file->is_source ? "" : OverfitChecker(piece, tests, rules).check();
}

}  // namespace korun::verify
