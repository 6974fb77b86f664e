#include "verify/leaks.hpp"

#include "util/secrets/secret_words.hpp"
#include "verify/judge_files.hpp"

namespace korun::verify {

Result<std::optional<Verdict>> refuse_by_secrets(const workspace::Site& site, const Secrets& secrets,
                                                 const Patch& patch) {
  Strings were_there;
  std::vector<std::pair<std::string, std::string>> written;  // each secret, with its file
  std::string gains_mask;
  bool loses_secret = false;
  for (const auto& change : patch) {
    const std::string before = TRY(text_of_blob(site, change.before));
    const std::string after = TRY(text_of_blob(site, change.after));
    append(were_there, secrets.found_in(before));
    for (auto& secret : secrets.found_in(after)) written.emplace_back(std::move(secret), change.path);
    if (count_masks(after) > count_masks(before)) gains_mask = change.path;
    loses_secret = loses_secret || secrets.count_in(after) < secrets.count_in(before);
  }
  for (const auto& [secret, path] : written) {
    // A lane is never shown a secret, and may well choose the same words by itself.
    const bool is_plain_words = is_made_of_words(secret) && secret.find_first_of("0123456789") == std::string::npos;
    if (has(were_there, secret) || is_plain_words) continue;
    return Verdict{.code = VerdictCode::forbidden,
                   .reason = fmt::format("it writes a secret into {}; read it from where it is kept instead", path)};
  }
  if (gains_mask.empty() || !loses_secret) return std::nullopt;
  return Verdict{.code = VerdictCode::forbidden,
                 .reason = fmt::format("it writes {} into {}, where that stood for a secret", secret_mask, gains_mask)};
}

}  // namespace korun::verify
