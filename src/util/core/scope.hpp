#pragma once

#include <functional>
#include <stop_token>

#include "util/formats/json.hpp"

namespace korun {

// Something about to be done to the world outside this process.
struct Effect {
  enum class Kind { process, http, file };
  Kind kind;
  std::string operation;  // the program; "METHOD PATH"; or a verb such as "write"
  Json args;              // {argv, cwd}; {url, headers, body}; or {paths}
};

// What all slow work is given: a way to be stopped, and an observer to tell of each effect before it happens.
struct Scope {
  std::stop_token stop;
  std::function<void(const Effect&)> observer;

  void announce(const Effect& effect) const {
    if (observer) observer(effect);
  }
};

}  // namespace korun
