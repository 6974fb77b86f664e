#pragma once

#include "util/formats/json.hpp"

namespace korun::wizard {

// One language, or several to be shown side by side. The first is that of tickets and help.
class Languages {
 public:
  // "pl", "en" or "pl,en". Empty gives `usual`.
  static Result<Languages> named(std::string_view list, const std::string& usual);
  // "pl" in a Polish locale, else "en".
  static std::string of_locale();

  // `text` is a string, or a map from language to string; Polish and then English stand in for a missing one.
  std::string first(const Json& text) const;
  std::string all(const Json& text) const;
  // A row of words.yaml.
  std::string say(std::string_view key, std::string_view value = "{}") const;
  Json all_words() const;
  const Strings& codes() const { return codes_; }

 private:
  Strings codes_ = {"en"};
};

}  // namespace korun::wizard
