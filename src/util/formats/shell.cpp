#include "util/formats/shell.hpp"

#include <map>

#include "util/core/pattern.hpp"

namespace korun {
namespace {

constexpr int max_shell_depth = 32;

// Drops what comes before the program that does the work.
void drop_wrappers(Strings& words) {
  static const Pattern keyword(R"(^(\w+\+?=(?s:.*)|if|then|else|elif|fi|do|done|while|until|esac|!|\{|\})$)");
  static const Pattern amount(R"(^[\d.]+[smhd]?$)");
  // Each with its short options that take a value.
  static const std::map<std::string, std::string_view> wrappers = {
      {"env", "uC"},      {"exec", "a"},  {"time", "fo"},    {"timeout", "sk"},    {"nice", "n"},
      {"nohup", ""},      {"setsid", ""}, {"command", ""},   {"builtin", ""},      {"stdbuf", "ioe"},
      {"sudo", "ugCDhp"}, {"doas", "u"},  {"ionice", "cnp"}, {"xargs", "aIdEnLPs"}};
  auto word = words.begin();
  while (word != words.end()) {
    const auto wrapper = wrappers.find(word->substr(word->rfind('/') + 1));
    if (wrapper == wrappers.end() && !keyword.found_in(*word)) break;
    ++word;
    while (wrapper != wrappers.end() && word != words.end() && (word->starts_with('-') || amount.found_in(*word))) {
      const bool takes_value = word->size() == 2 && word->starts_with('-') && wrapper->second.contains(word->back());
      word += takes_value && word + 1 != words.end() ? 2 : 1;
    }
  }
  words.erase(words.begin(), word);
  if (!words.empty() && (words[0] == "for" || words[0] == "case")) words.clear();
}

class ShellReader {
 public:
  ShellReader(std::string_view text, ShellReading& reading, int depth)
      : text_(text), reading_(reading), depth_(depth) {}

  // Up to the end of the text or, if `nested`, to the parenthesis that closes a substitution.
  void read_list(bool nested) {
    SimpleCommand command;
    for (int open = 0; more();) {
      const char letter = text_[at_];
      if (letter == ' ' || letter == '\t' || rest().starts_with("\\\n")) {
        at_ += letter == '\\' ? 2 : 1;
      } else if (letter == '#') {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (read_redirection(command)) {
        continue;
      } else if (std::string_view(";&|()\n").contains(letter)) {
        ++at_;
        finish(std::exchange(command, {}));
        if (letter == '\n') skip_here_documents();
        open += letter == '(' ? 1 : letter == ')' ? -1 : 0;
        if (nested && open < 0) return;
      } else {
        command.words.push_back(read_word());
      }
    }
    finish(std::move(command));
    if (nested) reading_.complete = false;
  }

 private:
  struct HereDocument {
    std::string end;
    bool expands;
  };

  bool more() const { return at_ < text_.size(); }
  std::string_view rest() const { return text_.substr(at_); }

  void read_inner(std::string_view script) const {
    if (depth_ >= max_shell_depth) reading_.complete = false;
    if (depth_ < max_shell_depth) ShellReader(script, reading_, depth_ + 1).read_list(false);
  }

  // At $( or a backquote. Gives its text.
  std::string_view read_substitution() {
    const std::size_t start = at_;
    if (text_[at_] == '`') {
      const std::size_t end = std::min(text_.find('`', at_ + 1), text_.size());
      if (end == text_.size() || text_[end - 1] == '\\') reading_.complete = false;
      read_inner(text_.substr(at_ + 1, end - at_ - 1));
      at_ = std::min(end + 1, text_.size());
    } else if (depth_ >= max_shell_depth) {
      reading_.complete = false;
      at_ = text_.size();
    } else {
      at_ += 2;
      ++depth_;
      read_list(true);
      --depth_;
    }
    return text_.substr(start, at_ - start);
  }

  // Text in which only substitutions and backslashes count. False if `closer` never comes.
  bool read_expanding(std::string& word, std::optional<char> closer) {
    while (more() && text_[at_] != closer) {
      if (text_[at_] == '`' || rest().starts_with("$(")) {
        word += read_substitution();
        continue;
      }
      if (text_[at_] == '\\' && at_ + 1 < text_.size() && std::string_view("$`\"\\").contains(text_[at_ + 1])) ++at_;
      word += text_[at_++];
    }
    return more() && ++at_ > 0;
  }

  std::string read_word() {
    std::string word;
    while (more() && !std::string_view(" \t\n;&|()<>").contains(text_[at_])) {
      if (text_[at_] == '`' || rest().starts_with("$(")) {
        word += read_substitution();
        continue;
      }
      // Such a string can spell any word in escapes.
      if (rest().starts_with("$'")) reading_.complete = false;
      const char letter = text_[at_++];
      if (letter == '\'') {
        const std::size_t end = std::min(text_.find('\'', at_), text_.size());
        if (end == text_.size()) reading_.complete = false;
        word += text_.substr(at_, end - at_);
        at_ = std::min(end + 1, text_.size());
      } else if (letter == '"') {
        if (!read_expanding(word, '"')) reading_.complete = false;
      } else if (letter != '\\') {
        word += letter;
      } else if (more() && text_[at_++] != '\n') {
        word += text_[at_ - 1];
      }
    }
    return word;
  }

  bool read_redirection(SimpleCommand& command) {
    static const Pattern redirection(R"(^(?:\d{0,3}|&)(<<<|<<-?|<>|<&|<|>>|>\||>&|>)[ \t]*)");
    static const Pattern no_file(R"(^(\d*-?|/dev/(null|stdout|stderr))$)");
    const auto found = redirection.find(rest());
    if (!found) return false;
    const std::string_view kind = (*found)[1];
    at_ += (*found)[0].size();
    const std::size_t start = at_;
    std::string target = read_word();
    if (kind == "<<" || kind == "<<-") {
      const bool quoted = text_.substr(start, at_ - start).find_first_of("'\"\\") != std::string_view::npos;
      awaited_.push_back({std::move(target), !quoted});
    } else if (kind.contains('>') && !no_file.found_in(target)) {
      command.written.push_back(std::move(target));
    }
    return true;
  }

  void skip_here_documents() {
    for (const auto& [end, expands] : std::exchange(awaited_, {})) {
      while (more()) {
        const std::string_view line = rest().substr(0, rest().find('\n'));
        at_ = std::min(at_ + line.size() + 1, text_.size());
        if (trim(line) == end) break;
        std::string unused;
        if (expands) ShellReader(line, reading_, depth_ + 1).read_expanding(unused, std::nullopt);
      }
    }
  }

  void follow_shell(const Strings& words) const {
    static const Pattern inline_flag("^-[a-z]*c[a-z]*$");
    const auto flag = std::ranges::find_if(words, [](const auto& word) { return inline_flag.found_in(word); });
    const auto is_operand = [](const std::string& word) { return !word.starts_with('-'); };
    const auto operand = std::find_if(flag == words.end() ? words.begin() + 1 : flag, words.end(), is_operand);
    if (operand == words.end()) reading_.complete = false;
    if (operand != words.end() && flag != words.end()) read_inner(*operand);
  }

  void finish(SimpleCommand command) const {
    static const Pattern shell("^(ba|da|z|k)?sh$");
    static const Pattern computed(R"([$`*?]|\{.*,.*\})");
    Strings& words = command.words;
    const Strings whole = words;
    drop_wrappers(words);
    if (words != whole) reading_.wrapped.push_back(whole);
    if (words.empty() && command.written.empty()) return;
    reading_.commands.push_back(command);
    if (words.empty()) return;
    if (computed.found_in(words[0])) reading_.complete = false;
    if (shell.found_in(command.program())) follow_shell(words);
    if (words[0] == "eval") read_inner(join(Strings(words.begin() + 1, words.end()), " "));
    if (command.program() != "find") return;
    for (auto word = words.begin(); word != words.end(); ++word) {
      if (!word->starts_with("-exec") && !word->starts_with("-ok")) continue;
      Strings quoted;
      for (; word + 1 != words.end() && word[1] != ";" && word[1] != "+"; ++word)
        quoted.push_back(shell_quote(word[1]));
      read_inner(join(quoted, " "));
    }
  }

  std::string_view text_;
  ShellReading& reading_;
  int depth_;
  std::size_t at_ = 0;
  std::vector<HereDocument> awaited_;
};

}  // namespace

std::string SimpleCommand::program() const { return words.empty() ? "" : words[0].substr(words[0].rfind('/') + 1); }

ShellReading read_shell(std::string_view script) {
  ShellReading reading;
  ShellReader(script, reading, 0).read_list(false);
  return reading;
}

}  // namespace korun
