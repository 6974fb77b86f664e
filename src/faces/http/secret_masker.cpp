#include "faces/http/secret_masker.hpp"

#include "workspace/project_secrets.hpp"

namespace korun::http {

SecretMasker::SecretMasker(Path project, const Strings& tokens)
    : project_(std::move(project)), secrets_(workspace::ProjectSecrets::of(project_)) {
  for (const auto& token : tokens) secrets_.add({Secret{token}});
  read_settings_if_stale();
}

std::string SecretMasker::mask(std::string text) {
  read_settings_if_stale();
  return secrets_.mask_whole(std::move(text));
}

void SecretMasker::read_settings_if_stale() {
  const std::scoped_lock lock(mutex_);
  if (std::chrono::steady_clock::now() < stale_at_) return;
  // Opening the project hands the keys of its settings to its secrets.
  std::ignore = project::Project::open({project_});
  stale_at_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
}

}  // namespace korun::http
