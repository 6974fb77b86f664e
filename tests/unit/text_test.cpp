#include "util/core/text.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "util/core/pattern.hpp"
#include "util/core/time.hpp"
#include "util/formats/percent_decoding.hpp"

namespace korun {

TEST(Text, PrintableDropsColoursAndTitles) {
  EXPECT_EQ(printable("\x1b[31mred\x1b[0m \x1b]0;title\a\xc2\x9bzażółć\r\n"), "red zażółć\n");
}

RC_GTEST_PROP(Text, PrintableLeavesNoControlByteAndIsStable, (const std::string& bytes)) {
  const std::string shown = printable(bytes);
  for (const unsigned char byte : shown) RC_ASSERT(byte >= 0x20 || byte == '\n' || byte == '\t');
  RC_ASSERT(printable(shown) == shown);
}

TEST(Text, PercentEscapesAreDecodedOnceAndBrokenOnesStay) {
  EXPECT_EQ(percent_decoded("a%20b+%c5%BC"), "a b+ż");
  EXPECT_EQ(percent_decoded("%2541%41"), "%41A");
  EXPECT_EQ(percent_decoded("100% %zz %4"), "100% %zz %4");
}

TEST(Text, ShortenKeepsCharactersWhole) { EXPECT_EQ(shorten("żżżżż", 8), "żż..."); }

TEST(Globs, MatchLikeIgnoreLines) {
  const Globs globs({"*.pem", "secrets/", "/top.txt", "docs/**/x.md", "*.[jt]s", "odd\\[name"});
  for (const auto* path : {"a/b.pem", "a/secrets/k", "top.txt", "docs/x.md", "docs/a/b/x.md", "a.ts", "odd[name"}) {
    EXPECT_TRUE(globs.match(path)) << path;
  }
  for (const auto* path : {"a.pem.txt", "secrets", "a/top.txt", "a/docs/x.md", "a.cs"}) {
    EXPECT_FALSE(globs.match(path)) << path;
  }
}

TEST(Durations, ReadUsualSpellings) {
  EXPECT_EQ(parse_duration("1h 30M"), std::chrono::minutes(90));
  EXPECT_EQ(parse_duration("1.5"), Duration(1500));
  EXPECT_EQ(parse_duration("soon"), std::nullopt);
}

}  // namespace korun
