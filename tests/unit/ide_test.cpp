#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "ide/frames.hpp"

namespace korun {
namespace {

RC_GTEST_PROP(IdeFrames, GiveTheSameLinesHoweverTheBytesAreSplit, (const Strings& pieces)) {
  const std::string bytes = join(pieces, "\n") + "\n";
  Strings expected;
  for (const auto line : split(bytes, '\n')) {
    if (!trim(line).empty()) expected.emplace_back(line);
  }
  ide::LineCutter cutter;
  Strings found;
  for (std::string_view rest = bytes; !rest.empty();) {
    const auto size = *rc::gen::inRange<std::size_t>(1, rest.size() + 1);
    append(found, cutter.feed(rest.substr(0, size)));
    rest.remove_prefix(size);
  }
  RC_ASSERT(found == expected);
}

RC_GTEST_PROP(IdeFrames, GiveAReplyOnlyWhenAllOfItIsThere, (bool counted, const std::string& following)) {
  const Json message = {
      {"type", "ack"},
      {"text", join(*rc::gen::container<Strings>(rc::gen::elementOf(Strings{"żółw", "\n", "{", "\"", "\\"})), ":")}};
  const std::string frame = ide::ide_frame(message, counted ? ide::IdeFraming::counted : ide::IdeFraming::line);
  RC_ASSERT(ide::first_ide_reply(frame.substr(0, *rc::gen::inRange<std::size_t>(0, frame.size())))->is_null());
  RC_ASSERT(dump_json(ide::first_ide_reply(frame + following).value()) == dump_json(message));
}

RC_GTEST_PROP(IdeFrames, TakeADamagedMessageOnlyIfItStillHasAType, (char byte)) {
  std::string line = R"({"type":"drive","id":"a","text":"b\n","more":[1,{"c":null}]})";
  line[*rc::gen::inRange<std::size_t>(0, line.size())] = byte;
  const auto message = ide::parse_ide_message(line);
  const bool is_sound = message ? field(*message, "type").is_string() : !message.error().message.empty();
  RC_ASSERT(is_sound);
}

TEST(IdeFrames, StopAtTheFirstLineThatIsTooLarge) {
  const std::string largest(ide::largest_ide_line, 'x');
  ide::LineCutter cutter;
  EXPECT_EQ(cutter.feed(largest + "\na\n" + largest).size(), 2);
  EXPECT_FALSE(cutter.has_overflowed());
  EXPECT_TRUE(cutter.feed("x\nb\n").empty());
  EXPECT_TRUE(cutter.has_overflowed());
  EXPECT_FALSE(ide::first_ide_reply("\x7f\xff\xff\xff").has_value());
}

}  // namespace
}  // namespace korun
