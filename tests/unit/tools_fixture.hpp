#pragma once

#include <gmock/gmock.h>

#include "agent/tools/toolbox.hpp"
#include "util/core/hash.hpp"

namespace korun {

// A small project, with a real shell that has no sandbox.
class Tools : public testing::Test {
 protected:
  Tools() {
    put("src/a.py", "one\ntwo\nthree\n");
    put(".env", "two=secret\n");
    put("../outside.txt", "two outside\n");
    tool_context.shell = [this](const tools::ShellCall& call, const Scope& scope) {
      return run_process({.argv = {"sh", "-c", call.script},
                          .cwd = folder,
                          .environment = {{"PATH", "/usr/bin:/bin"}, {"HOME", scratch}},
                          .timeout = call.timeout,
                          .on_output = call.on_output},
                         scope);
    };
  }
  ~Tools() override {
    opened.reset();
    EXPECT_TRUE(remove_tree(scratch));
  }

  void put(const char* name, std::string_view bytes) {
    ASSERT_TRUE(write_file((folder / name).lexically_normal(), bytes, Durability::cached));
  }
  std::string get(const char* name) { return read_file(folder / name).value_or("absent"); }
  void link(const Path& target, const char* name) { std::filesystem::create_symlink(target, folder / name); }
  // Opened with the context as it is at the first use.
  tools::Toolbox& toolbox() {
    if (!opened) opened = tools::Toolbox::open(tool_context, context).value();
    return *opened;
  }
  std::string use(const char* tool, const Json& arguments) {
    return toolbox().run({{"", tool, arguments}}, context).value().at(0).text;
  }

  Path scratch = Path(testing::TempDir()) / ("korun-" + random_hex(6));
  Path folder = scratch / "slot";
  tools::ToolContext tool_context{
      folder, "/shown/project", {}, {.forbidden_paths = {".env", "secrets/"}, .forbidden_commands = {"git push"}}};
  Context context;
  std::unique_ptr<tools::Toolbox> opened;
};

}  // namespace korun
