#pragma once

#include "project/project.hpp"

namespace korun::ops {

enum class Shift { up, down };

struct Shifted {
  bool changed = false;
  std::size_t position = 0;  // among the ready tickets, from 0
  std::string reason;        // why it did not move
};

// Makes a ready ticket change places with its neighbour, if the two are equally urgent.
Result<Shifted> shift_in_queue(const project::Caller& caller, const std::string& id, Shift shift);

}  // namespace korun::ops
