#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "agent/tools/rules.hpp"
#include "tools_fixture.hpp"
#include "util/net/address.hpp"

namespace korun {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using Answer = tools::PermissionAnswer::Kind;

config::ToolSettings with_rules(const Strings& allow, const Strings& deny) {
  return config::read_tool_settings({{"permissions", {{"allow", allow}, {"deny", deny}}}}).value();
}

// The commands are recorded, not run.
class Asking : public Tools {
 protected:
  Asking() {
    tool_context.ask = [this](const tools::PermissionQuestion& question) {
      asked.push_back(question);
      return answer;
    };
    tool_context.shell = [this](const tools::ShellCall& call, const Scope&) -> Result<Exit> {
      ran.push_back(call);
      return Exit{};
    };
  }
  bool asks(const std::string& command) {
    asked.clear();
    use("bash", {{"command", command}});
    return !asked.empty();
  }

  tools::PermissionAnswer answer;
  std::vector<tools::PermissionQuestion> asked;
  std::vector<tools::ShellCall> ran;
  Json edit = {{"path", "src/a.py"}, {"old_str", "two"}, {"new_str", "2"}};
};

TEST_F(Asking, AnEditIsShownAsADiffAndEachAnswerIsObeyed) {
  EXPECT_THAT(use("edit_file", edit), HasSubstr("The user refused"));
  EXPECT_EQ(asked.at(0).diff, "--- a/src/a.py\n+++ b/src/a.py\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n");
  answer = {Answer::amend, "spell it out"};
  EXPECT_THAT(use("edit_file", edit), HasSubstr("The user says: spell it out"));
  EXPECT_EQ(get("src/a.py"), "one\ntwo\nthree\n");
  answer = {Answer::once};
  use("edit_file", edit);
  answer = {Answer::always};
  use("edit_file", {{"path", "src/a.py"}, {"old_str", "one"}, {"new_str", "1"}});
  use("edit_file", {{"path", "src/a.py"}, {"old_str", "three"}, {"new_str", "3"}});
  EXPECT_EQ(get("src/a.py"), "1\n2\n3\n");
  EXPECT_EQ(asked.size(), 4);
  EXPECT_TRUE(asks("make"));
  EXPECT_FALSE(asks("make"));
  EXPECT_TRUE(asks("make install"));
}

TEST_F(Asking, AnEditMadeDuringTheQuestionSurvives) {
  tool_context.ask = [this](const tools::PermissionQuestion&) {
    put("src/a.py", "the user's two\n");
    return tools::PermissionAnswer{Answer::once};
  };
  EXPECT_THAT(use("edit_file", edit), HasSubstr("changed meanwhile"));
  EXPECT_EQ(get("src/a.py"), "the user's two\n");
}

TEST_F(Asking, EveryPartOfAChainMustBeAllowed) {
  tool_context.settings = with_rules({"run_shell(make check:*)", "bash(echo *)", "edit_file(src/**)"}, {});
  for (const char* each : {"make check", "make check -j2 && echo ok", "make check 2>&1 | echo x"})
    EXPECT_FALSE(asks(each)) << each;
  for (const char* each : {"make checkout", "make check; ls", "make check\nls", "echo $(echo x)", "echo x > f",
                           "sudo make check", "PATH=. make check", "echo 'open", "./make check", "echo <(ls)"})
    EXPECT_TRUE(asks(each)) << each;
  EXPECT_THAT(use("edit_file", edit), StartsWith("Edited"));
}

TEST_F(Asking, PlanAndChatChangeNothing) {
  tool_context.ask = {};
  tool_context.settings = with_rules({"bash", "edit_file"}, {});
  for (const config::Mode mode : {config::Mode::plan, config::Mode::chat}) {
    toolbox().set_mode(mode);
    EXPECT_THAT(use("edit_file", edit), HasSubstr("Nothing can be changed"));
    EXPECT_THAT(use("delete_file", edit), HasSubstr("Nothing can be changed"));
    EXPECT_THAT(use("bash", {{"command", "ls; echo x >> src/a.py"}}), HasSubstr("Nothing can be changed"));
    EXPECT_THAT(use("read_file", {{"path", "src/a.py"}}), HasSubstr("two"));
    use("bash", {{"command", "./script 2>/dev/null"}});
    EXPECT_TRUE(ran.back().read_only);
  }
  toolbox().set_mode(config::Mode::edit);
  use("bash", {{"command", "./script"}});
  EXPECT_EQ(ran.size(), 3);
  EXPECT_FALSE(ran.back().read_only);
}

TEST_F(Asking, WithoutASandboxPlanModeRunsNothingUnasked) {
  tool_context.ask = {};
  tool_context.settings.sandboxed = false;
  toolbox().set_mode(config::Mode::plan);
  EXPECT_THAT(use("bash", {{"command", "./script"}}), HasSubstr("sandbox off"));
  EXPECT_TRUE(ran.empty());
}

RC_GTEST_PROP(Rules, ADeniedCommandIsFoundHoweverItIsWrapped, ()) {
  std::string script = *rc::gen::elementOf(Strings{"rm x", "/bin/rm x", "r''m x", "\\rm x"});
  for (int depth = *rc::gen::inRange(0, 5); depth > 0; --depth) {
    const std::string form =
        *rc::gen::elementOf(Strings{"ls && @", "@; ls", "ls | @", "ls\n@", "echo $( @ )", "( @ )", "sh -c %", "eval %",
                                    "env A=1 bash -c %", "if ls; then @; fi"});
    script = form.contains('%') ? replace_all(form, "%", shell_quote(script)) : replace_all(form, "@", script);
  }
  RC_ASSERT(tools::rule_denies({"", "bash", "rm:*"}, "bash", {.subject = script}, read_shell(script)));
}

TEST(Rules, AUrlPatternIsMatchedPartByPart) {
  const auto matches = [](const char* pattern, const char* url) {
    return tools::url_matches(pattern, Url::parse(url).value());
  };
  EXPECT_TRUE(matches("https://*.example.test/docs/*", "https://A.example.test:443/docs/x?y"));
  EXPECT_TRUE(matches("domain:example.test", "http://example.test.:81/"));
  EXPECT_FALSE(matches("https://*.example.test/*", "https://other.test/.example.test/"));
  EXPECT_FALSE(matches("https://example.test", "https://example.test@other.test/"));
  EXPECT_FALSE(matches("https://example.test", "http://example.test/"));
}

// Only bytes are looked at here: nothing is connected to.
TEST(Addresses, OnlyWhatTheInternetRoutesIsPublic) {
  const auto is_public = [](const char* text) {
    sockaddr_in four{.sin_family = AF_INET};
    sockaddr_in6 six{.sin6_family = AF_INET6};
    if (inet_pton(AF_INET, text, &four.sin_addr) == 1) return is_public_address(reinterpret_cast<sockaddr*>(&four));
    EXPECT_EQ(inet_pton(AF_INET6, text, &six.sin6_addr), 1);
    return is_public_address(reinterpret_cast<sockaddr*>(&six));
  };
  for (const char* each : {"127.0.0.2", "0.0.0.0", "10.1.2.3", "172.31.0.1", "192.168.1.1", "169.254.0.1", "100.64.0.1",
                           "::1", "::", "fd00::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::7f00:1", "2002:c0a8:101::"})
    EXPECT_FALSE(is_public(each)) << each;
  for (const char* each : {"203.0.113.1", "172.32.0.1", "2001:db8::1", "::ffff:203.0.113.1"})
    EXPECT_TRUE(is_public(each)) << each;
}

}  // namespace
}  // namespace korun
