#pragma once

#include <memory>

#include "util/formats/json.hpp"

namespace korun {

// What stands in the place of a secret.
constexpr std::string_view secret_mask = "<redacted>";

struct Secret {
  std::string text;
  bool may_be_ordinary = false;  // such as `devpass1`, which a program's own source may hold as well
};

// Secrets that are found as time passes. Any thread may use it.
class SecretSource {
 public:
  SecretSource() = default;
  SecretSource(const SecretSource&) = delete;
  virtual ~SecretSource() = default;

  // A secret that was once among them stays so.
  virtual std::shared_ptr<const std::vector<Secret>> secrets() = 0;
  // Whether anyone who reads the project sees that text anyway. It may be slow the first time.
  virtual bool is_public(const std::string& text) = 0;
  // Reads at once the files that `text` names, which may be new, or too deep to have been found.
  virtual void read_files_named_in(std::string_view text) = 0;
};

// Values that must not reach a log, a prompt or a ticket. Project::secrets gives a project's.
class Secrets {
 public:
  Secrets() = default;
  explicit Secrets(std::shared_ptr<SecretSource> source) : source_(std::move(source)) {}
  // Those of this process's variables alone, for where there is no project.
  static Secrets from_environment();
  // Whether this process has masked anything, so that a model may have seen the mask.
  static bool any_was_masked();

  // For this copy alone. Values under eight bytes and everyday words are ignored: masking them would garble text.
  void add(std::string_view value);
  void add(const std::vector<Secret>& found) { append(own_, found); }
  // Call it with a path or a command before masking what that gave.
  void read_files_named_in(std::string_view text) const;

  std::string mask(std::string text) const;
  // For text that a stranger may have written and may read back. mask() also hides a key's start before "...", and so
  // would confirm guesses letter by letter. This hides whole keys only.
  std::string mask_whole(std::string text) const;
  void mask_strings_in(Json& value) const;
  // For text that arrives in pieces: how much of its start can be masked now, whatever follows.
  std::size_t settled_length(std::string_view text) const;
  // The known values that stand in `text`, longest first. What only has the shape of a vendor's key is not among them.
  Strings found_in(std::string_view text) const;
  // How often mask_whole would hide something.
  std::size_t count_in(std::string_view text) const;

 private:
  // The values that pass the test and are not public, longest first, so that one inside another leaves no part showing.
  Strings values_where(const std::function<bool(std::string_view)>& test) const;

  std::shared_ptr<SecretSource> source_;
  std::vector<Secret> own_;
};

std::size_t count_masks(std::string_view text);

// A value shorter than this counts only as a whole word.
constexpr std::size_t shortest_embedded_secret = 8;

// Masks what is written as a credential although nobody named it one: a bearer token, a password in a URL, or the
// value of a JSON key such as "password". For logs; it may garble ordinary text.
std::string without_credentials(std::string_view text);

}  // namespace korun
