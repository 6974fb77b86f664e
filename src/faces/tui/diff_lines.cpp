#include "faces/tui/diff_lines.hpp"

#include "util/core/pattern.hpp"

namespace korun::tui {
namespace {

class DiffPainter {
 public:
  explicit DiffPainter(int width) : width_(width) {}

  void take(std::string_view line) {
    static const Pattern hunk(R"(^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)");
    // Inside a hunk, a line such as "--- x" is content.
    if ((old_.left > 0 || new_.left > 0) && line.find_first_of(" +-") == 0) return take_content(line);
    if (const auto numbers = hunk.find(line)) {
      const auto number = [&](std::size_t group) { return parse_integer(numbers->at(group)).value_or(1); };
      old_ = {number(1), number(2)};
      new_ = {number(3), number(4)};
      if (added_ + removed_ > 0) lines_.push_back({dimmed("   ⋮")});
    } else if (line.starts_with("diff --git ")) {
      begin_file(line.substr(line.rfind(" b/") + 1));
    } else if (line.starts_with("+++ ")) {
      // Git has named the file already, and ends a name that holds a space with a tab.
      if (const auto name = trim(line.substr(4)); name != file_ && name != "/dev/null") begin_file(name);
    } else if (!line.starts_with("--- ") && !line.starts_with("index ")) {
      append(lines_, wrapped({dimmed(std::string(line))}, width_));
    }
  }

  StyledLines finish() {
    end_file();
    return std::move(lines_);
  }

 private:
  struct Side {
    std::int64_t number = 0;
    std::int64_t left = 0;
  };

  void take_content(std::string_view line) {
    const std::string margin = fmt::format("{:>4} ", (line[0] == '-' ? old_ : new_).number);
    if (line[0] != '+') old_ = {old_.number + 1, old_.left - 1};
    if (line[0] != '-') new_ = {new_.number + 1, new_.left - 1};
    added_ += line[0] == '+' ? 1 : 0;
    removed_ += line[0] == '-' ? 1 : 0;
    const TextStyle style{journal::tone_of_diff_line(line)};
    const int indent = static_cast<int>(margin.size());
    auto rows = wrapped({{std::string(line.substr(1)), style}}, width_ - indent - 2, Breaks::anywhere);
    rows = hanging(std::move(rows), {fmt::format("{} ", line[0]), style}, {"  "});
    append(lines_, hanging(std::move(rows), dimmed(margin), {repeated(" ", indent)}));
  }

  void begin_file(std::string_view name) {
    end_file();
    file_ = name;
    if (!lines_.empty()) lines_.emplace_back();
    append(lines_, wrapped({{std::string(name.substr(name.starts_with("b/") ? 2 : 0)), {Tone::strong}}}, width_));
    heading_ = lines_.size() - 1;
  }

  void end_file() {
    if (heading_ && added_ > 0) lines_[*heading_].push_back({fmt::format(" +{}", added_), {Tone::good}});
    if (heading_ && removed_ > 0) lines_[*heading_].push_back({fmt::format(" -{}", removed_), {Tone::bad}});
    added_ = removed_ = 0;
  }

  int width_;
  StyledLines lines_;
  std::optional<std::size_t> heading_;
  std::string file_;
  Side old_;
  Side new_;
  int added_ = 0;
  int removed_ = 0;
};

}  // namespace

StyledLines diff_lines(std::string_view diff, int width) {
  DiffPainter painter(width);
  for (const auto line : split_lines(diff)) painter.take(line);
  return painter.finish();
}

}  // namespace korun::tui
