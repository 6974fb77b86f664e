#pragma once

#include "domain/report.hpp"
#include "lang/gate.hpp"
#include "workspace/project_files.hpp"

// Readers of the tools' report formats. Each adds to `report`, and is false if the text is not in its format.
namespace korun::lang {

struct ReportSource {
  const Gate& gate;
  const workspace::ProjectFiles& files;
  std::string project;         // its folder, as the tool saw it
  std::string_view complaint;  // what the tool printed, if it failed

  // With that folder taken out of every path in it.
  std::string relative(std::string_view text) const;
};

// A test file or package as a whole.
Item unit_item(const std::string& unit, Outcome outcome, std::string message = {});

using FormatReader = bool (*)(std::string_view text, const ReportSource& source, Report& report);

bool read_junit(std::string_view text, const ReportSource& source, Report& report);
bool read_jest(std::string_view text, const ReportSource& source, Report& report);
bool read_go(std::string_view text, const ReportSource& source, Report& report);
bool read_cargo(std::string_view text, const ReportSource& source, Report& report);

bool read_ruff(std::string_view text, const ReportSource& source, Report& report);
bool read_eslint(std::string_view text, const ReportSource& source, Report& report);
// FILE:LINE[:COLUMN]: MESSAGE, or FILE(LINE,COLUMN): MESSAGE.
bool read_lines(std::string_view text, const ReportSource& source, Report& report);
// A formatter's list of the files it would change.
bool read_files(std::string_view text, const ReportSource& source, Report& report);

}  // namespace korun::lang
