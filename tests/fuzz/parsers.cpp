// libFuzzer's entry to each parser that korun has of its own. KORUN_FUZZ names the one to try.
#include <numeric>

#include "agent/knowledge/front_matter.hpp"
#include "agent/llm/leaked_calls.hpp"
#include "agent/llm/stream.hpp"
#include "agent/rpc/message_stream.hpp"
#include "ide/frames.hpp"
#include "journal/trace.hpp"
#include "lang/reports/formats.hpp"
#include "observe/envelope.hpp"
#include "run/lanes/draft_splice.hpp"
#include "tickets/store/sprint.hpp"
#include "util/formats/csv.hpp"
#include "util/formats/jsonc.hpp"
#include "util/formats/shell.hpp"
#include "util/formats/yaml.hpp"
#include "util/formats/yaml_patch.hpp"
#include "util/os/environment.hpp"
#include "util/server/message.hpp"
#include "verify/test_edits.hpp"

namespace korun {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// Reads the bytes whole and in pieces, which must give the same.
template <class Read>
void whole_and_cut(std::string_view bytes, const Read& read) {
  std::vector<std::string_view> pieces;
  for (std::size_t at = 0; at < bytes.size(); at += pieces.back().size())
    pieces.push_back(bytes.substr(at, 1 + (static_cast<unsigned char>(bytes[at]) % 7U)));
  require(read(std::vector{bytes}) == read(pieces));
}

const std::vector<llm::ToolSpec>& fuzzed_tools() {
  static const Json schema = Json::parse(
      R"({"type":"object","properties":{"path":{"type":"string"},"line":{"type":"integer"}},"required":["path"]})");
  static const std::vector<llm::ToolSpec> tools = {{"read_file", "", schema}};
  return tools;
}

void fuzz_shell(std::string_view bytes) {
  std::ignore = read_shell(bytes);
  if (bytes.contains('\0')) return;
  // Whatever is quoted stays one word.
  const ShellReading quoted = read_shell("echo " + shell_quote(bytes));
  require(quoted.commands.size() == 1 && quoted.commands[0].words == Strings{"echo", std::string(bytes)});
}

void fuzz_leaked_calls(std::string_view bytes) {
  llm::ChatReply reply{.text = std::string(bytes)};
  llm::recover_leaked_calls(reply, fuzzed_tools());
  for (const auto& call : reply.calls) require(!call.name.empty() && call.arguments.is_object());
}

void fuzz_streams(std::string_view bytes) {
  for (const auto& row : config::provider_types) {
    whole_and_cut(bytes, [&](const auto& pieces) {
      const llm::ChatRequest request{.tools = fuzzed_tools(), .on_text = [](std::string_view) {}};
      llm::ReplyStream stream(llm::wire_of(row.type), request);
      for (const auto piece : pieces) {
        if (!stream.feed(piece)) break;
      }
      const auto reply = stream.finish();
      return reply ? std::optional(std::pair(reply->text, reply->calls.size())) : std::nullopt;
    });
  }
}

void fuzz_trace(std::string_view bytes) {
  for (const auto& record : journal::parse_dsl(bytes, "").value_or(std::vector<journal::TraceRecord>())) {
    std::ignore = journal::to_compact(record) + journal::to_path({record});
    const auto again = journal::parse_dsl(journal::to_dsl(record), "");
    require(again && again->size() == 1);
    // Bytes that are not UTF-8 are written as U+FFFD.
    require(printable(bytes) != bytes || journal::to_dsl(again->front()) == journal::to_dsl(record));
  }
}

void fuzz_front_matter(std::string_view bytes) {
  const auto matter = knowledge::FrontMatter::parse({"rule.md", printable(without_bom(bytes))});
  if (!matter) return;
  std::ignore = std::tuple(matter->text("name"), matter->list("tags"), matter->globs("paths"), matter->map("related"),
                           matter->choice("scope", {"all"}), matter->misspellings({"paths", "description"}));
}

// A change to one ticket must read back, and leave the others as they were.
void fuzz_sprint(std::string_view bytes) {
  tickets::Sprint sprint{.name = "current", .text = std::string(bytes)};
  if (!tickets::parse_sprint(sprint) || sprint.entries.empty()) return;
  std::vector<std::size_t> all(sprint.entries.size());
  std::iota(all.begin(), all.end(), 0);
  auto records = tickets::read_records(sprint, all);
  require(records.has_value());
  const std::size_t changed = bytes.size() % all.size();
  Json& record = (*records)[changed];
  record["description"] = printable(bytes.substr(0, bytes.size() % 40));
  record["outputs"] = {{"notes", {"a: b", "two\nlines"}}};
  const auto stored = tickets::as_stored(record);
  if (!stored || !tickets::write_changes(sprint, all.size(), {{changed, {*stored}}})) return;
  tickets::Sprint again{.name = "current", .text = sprint.text};
  require(tickets::parse_sprint(again) && again.entries.size() == all.size());
  require(same_yaml_value(tickets::read_records(again, all).value(), *records));
}

void fuzz_frames(std::string_view bytes) {
  whole_and_cut(bytes, [](const auto& pieces) {
    ide::LineCutter cutter;
    Strings lines;
    for (const auto piece : pieces) append(lines, cutter.feed(piece));
    return lines;
  });
  for (const auto framing : {rpc::MessageStream::Framing::lines, rpc::MessageStream::Framing::http_body}) {
    whole_and_cut(bytes, [&](const auto& pieces) {
      Strings messages;
      rpc::MessageStream stream(framing, [&](const Json& message) { messages.push_back(dump_json(message)); });
      for (const auto piece : pieces) std::ignore = stream.feed(piece);
      stream.finish();
      return messages;
    });
  }
  WebRequest request;
  read_target(bytes, request);
  std::ignore =
      std::tuple(ide::parse_ide_message(bytes), ide::first_ide_reply(bytes), observe::MeshEnvelope::from_wire(bytes));
}

void fuzz_jsonc(std::string_view bytes) {
  const auto changed = with_jsonc_member(std::string(bytes), {"servers", "koru"}, 1, "");
  if (!changed) return;
  require(field(field(parse_jsonc(*changed, "").value(), "servers"), "koru") == 1);
  require(parse_jsonc(without_jsonc_member(*changed, {"servers", "koru"}, "").value(), "").has_value());
}

// The first line is the glob, and the rest a path.
void fuzz_globs(std::string_view bytes) {
  const std::string glob(bytes.substr(0, bytes.find('\n')));
  const std::string path(bytes.substr(std::min(glob.size() + 1, bytes.size())));
  std::ignore = Globs::check(glob);
  for (const auto dialect : {Globs::Dialect::git, Globs::Dialect::stars_cross_folders, Globs::Dialect::whole_paths})
    std::ignore = Globs({glob}, dialect).match(path);
  const bool is_a_name = !path.empty() && path.find_first_of(std::string_view("/\0", 2)) == std::string::npos;
  require(!is_a_name || path == "." || path == ".." || Globs({Globs::literal(path)}).match(path));
}

// The project has no files, so no reader may find one at fault.
void fuzz_reports(std::string_view bytes) {
  static const workspace::Site site{.objects = workspace::ObjectStore("")};
  static const lang::Gate gate;
  Report report;
  for (const lang::FormatReader read : {lang::read_junit, lang::read_jest, lang::read_go, lang::read_cargo,
                                        lang::read_ruff, lang::read_eslint, lang::read_lines, lang::read_files})
    read(bytes, {gate, {site, {}}, "/project", bytes}, report);
  require(std::ranges::none_of(report.items, &Item::is_finding));
}

// The two halves are a file before and after an edit.
void fuzz_test_edits(std::string_view bytes) {
  const std::string before(bytes.substr(0, bytes.find('\f')));
  const std::string after(bytes.substr(std::min(before.size() + 1, bytes.size())));
  for (const char* path : {"a.py", "a.go", "a.ts", "a.rs", "a.cpp", "pyproject.toml", "CMakeLists.txt"}) {
    verify::Inspection found;
    if (const auto edit = verify::SourceEdit::parse({path, before, after})) verify::inspect_tests(*edit, found);
    require(before != after || found.new_tests.empty());
    std::ignore = lanes::with_draft(path, before, after, after);
    for (const auto& toolchain : lang::all_toolchains()) {
      for (const auto& rule : toolchain.regions) {
        if (rule.files.match(path)) std::ignore = rule.transplant(path, before, after);
      }
    }
  }
}

void fuzz_csv(std::string_view bytes) {
  std::ignore = parse_csv(bytes, ',');
  // Whatever is quoted stays one cell.
  const auto rows = parse_csv("a,\"" + replace_all(bytes, "\"", "\"\"") + "\"\n", ',').value();
  require(rows.size() == 1 && rows[0].cells == Strings{"a", std::string(bytes)});
}

}  // namespace
}  // namespace korun

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                      std::size_t size) {  // NOLINT(readability-identifier-naming)
  using namespace korun;
  static const std::map<std::string, void (*)(std::string_view)> parsers = {{"shell", fuzz_shell},
                                                                            {"leaked_calls", fuzz_leaked_calls},
                                                                            {"streams", fuzz_streams},
                                                                            {"trace", fuzz_trace},
                                                                            {"front_matter", fuzz_front_matter},
                                                                            {"sprint", fuzz_sprint},
                                                                            {"frames", fuzz_frames},
                                                                            {"globs", fuzz_globs},
                                                                            {"reports", fuzz_reports},
                                                                            {"test_edits", fuzz_test_edits},
                                                                            {"csv", fuzz_csv},
                                                                            {"jsonc", fuzz_jsonc}};
  static const auto parse = parsers.at(variable("KORUN_FUZZ"));
  parse({reinterpret_cast<const char*>(data), size});
  return 0;
}
