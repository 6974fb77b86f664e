#pragma once

#include "ide/ide_table.hpp"
#include "util/core/scope.hpp"
#include "util/os/files.hpp"

// korun's extension for the editors of VS Code's family.
namespace korun::ide {

constexpr std::string_view extension_id = "korun.korun-autopilot";

struct ExtensionPackage {
  Path file;            // empty if korun was built without it
  std::string version;  // that a plugin should have
  std::string build;    // likewise; empty if it is not known

  // `named`, else KORU_AUTOPILOT_VSIX, else the one that came with this korun.
  static ExtensionPackage find(const std::string& named = "");
  // Empty if a plugin of that version and build is this one; else the difference and its remedy.
  std::string mismatch(const std::string& other_version, const std::string& other_build) const;
};

// The editor's command line. Fault::missing if it is not on PATH.
Result<Path> editor_program(const IdeRow& ide);
// Their versions by id.
Result<Json> installed_extensions(const Path& program, const Scope& scope);
Result<Strings> install_command(const Path& program, const ExtensionPackage& package);
Result<> install_extension(const Path& program, const ExtensionPackage& package, const Scope& scope);

}  // namespace korun::ide
