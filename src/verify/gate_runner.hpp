#pragma once

#include "domain/report.hpp"
#include "lang/toolchain.hpp"
#include "workspace/tree.hpp"

namespace korun::verify {

// All that the verdict needs run, for one snapshot and the trees that are made from it. For one thread at a time.
class GateRunner {
 public:
  virtual ~GateRunner() = default;

  // With `units`, only those.
  virtual Result<Report> run(const lang::Gate& gate, const workspace::Tree& tree, const Strings& units) = 0;
  // The dependencies that the tree asks for. Fault::bad_input, with the installer's output, if they cannot be had.
  virtual Result<> install(const lang::Toolchain& toolchain, const workspace::Tree& tree) = 0;
};

}  // namespace korun::verify
